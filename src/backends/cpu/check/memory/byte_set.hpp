// Some of the bytes of one page, by their offsets.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cohort/target/common/bits.hpp>
#include <optional>

#include "backends/cpu/check/memory/arena.hpp"

namespace cohort::check {

class byte_set {
 public:
  /// `Bytes` is a byte_set, or an address_range within one page.
  template <class Bytes>
  void add(const Bytes& more) {
    for_each_word(more, [this](std::size_t i, std::uint64_t bits) { words_[i] |= bits; });
  }
  template <class Bytes>
  void remove(const Bytes& fewer) {
    for_each_word(fewer, [this](std::size_t i, std::uint64_t bits) { words_[i] &= ~bits; });
  }
  template <class Bytes>
  std::optional<std::size_t> first_in_common(const Bytes& other) const {
    std::optional<std::size_t> first;
    for_each_word(other, [&](std::size_t i, std::uint64_t bits) {
      if (!first && (words_[i] & bits) != 0) first = 64 * i + target::lowest_bit(words_[i] & bits);
    });
    return first;
  }
  bool is_empty() const {
    return std::ranges::all_of(words_, [](std::uint64_t bits) { return bits == 0; });
  }

 private:
  static void for_each_word(const byte_set& bytes, const auto& visit) {
    for (std::size_t i = 0; i < bytes.words_.size(); ++i) visit(i, bytes.words_[i]);
  }
  static void for_each_word(address_range bytes, const auto& visit) {
    for (std::size_t at = bytes.start % page_size, end = at + bytes.bytes; at < end;) {
      const std::size_t count = std::min(64 - at % 64, end - at);
      visit(at / 64, target::low_bits<std::uint64_t>(static_cast<std::uint32_t>(count)) << at % 64);
      at += count;
    }
  }

  std::array<std::uint64_t, page_size / 64> words_{};
};

}  // namespace cohort::check
