// The log behind sycl::stream: 64-bit words in device memory.
//
// Word 0 counts the words asked for, even those that did not fit. A record follows for each operand: a head
// of `work-item << 16 | small value << 8 | kind`, then a word for a number, or a length and characters.
#pragma once

#include <bit>
#include <cstdint>

#include <cohort/collectives/atomics.hpp>
#include <sycl/half.hpp>

// clang-format off
#define COHORT_STREAM_MANIPULATORS(X) \
  X(flush) X(dec) X(hex) X(oct) X(noshowbase) X(showbase) X(noshowpos) X(showpos) X(endl) X(fixed) \
  X(scientific) X(hexfloat) X(defaultfloat)
// clang-format on

namespace sycl {

#define COHORT_ENUMERATOR(name) name,
enum class stream_manipulator : unsigned char { COHORT_STREAM_MANIPULATORS(COHORT_ENUMERATOR) };
#undef COHORT_ENUMERATOR

namespace detail {

/// Zero marks the end of the log. For integers, the small value is their size.
enum class operand : unsigned char {
  character = 1,
  boolean,
  manipulator,
  text,
  signed_integer,
  unsigned_integer,
  real,
  pointer,
  precision,
  width
};

struct stream_setting {
  operand kind;
  int value;
};

struct stream_log {
  std::uint64_t* words;
  std::uint64_t capacity;  ///< Of the words after the first.

  void write(stream_manipulator which) const {
    begin(operand::manipulator, static_cast<unsigned char>(which), 0);
  }
  void write(stream_setting setting) const {
    number(setting.kind, 0, static_cast<std::uint64_t>(setting.value));
  }

  template <class T>
    requires(std::is_arithmetic_v<T> || std::is_same_v<T, half>)
  void write(T value) const {
    if constexpr (!std::is_integral_v<T>) {
      number(operand::real, 0, std::bit_cast<std::uint64_t>(static_cast<double>(value)));
    } else if constexpr (sizeof(T) == 1) {
      begin(std::is_same_v<T, bool> ? operand::boolean : operand::character,
            static_cast<unsigned char>(value), 0);
    } else {
      number(std::is_signed_v<T> ? operand::signed_integer : operand::unsigned_integer, sizeof(T),
             static_cast<std::uint64_t>(value));
    }
  }
  template <class T>
    requires(std::is_enum_v<T> && std::is_convertible_v<T, int>)
  void write(T value) const {
    write(+value);
  }

  template <class T>
  void write(T* address) const {
    if constexpr (std::is_same_v<const T, const char>) {
      std::uint64_t length = 0;
      while (address[length] != 0) ++length;
      std::uint64_t* const body = begin(operand::text, 0, 1 + (length + 7) / 8);
      if (body == nullptr) return;
      *body = length;
      __builtin_memcpy(body + 1, address, length);
    } else {
      number(operand::pointer, 0, reinterpret_cast<std::uintptr_t>(address));
    }
  }

 private:
  void number(operand kind, unsigned char small, std::uint64_t bits) const {
    if (std::uint64_t* const body = begin(kind, small, 1)) *body = bits;
  }

  /// Returns the words after the head, or null if the log is full.
  std::uint64_t* begin(operand kind, unsigned char small, std::uint64_t body_words) const {
    namespace target = cohort::target;
    const std::uint64_t used = cohort::detail::atomic_fetch<target::operation::plus>(
        words, 1 + body_words, target::memory_order::relaxed, target::memory_scope::device);
    if (used + 1 + body_words > capacity) return nullptr;
    const std::uint64_t work_item =
        target::group_linear_id() * target::max_work_group_size + target::local_linear_id();
    words[1 + used] = work_item << 16 | std::uint64_t{small} << 8 | static_cast<std::uint64_t>(kind);
    return words + 2 + used;
  }
};

}  // namespace detail
}  // namespace sycl
