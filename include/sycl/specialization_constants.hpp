// Specialization constants. A launch carries the values that were set, in a table beside the kernel's
// captures.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#include <cohort/abi.hpp>
#include <cohort/target/overrides.hpp>
#include <sycl/device_copyable.hpp>

namespace sycl {

class kernel_handler;

namespace detail {
class constant_values;
template <class Kernel>
struct with_constants;
}  // namespace detail

template <class T>
class specialization_id {
  static_assert(is_device_copyable_v<T>, "a specialization constant's type must be device copyable");

 public:
  using value_type = T;

  template <class... Arguments>
    requires std::is_constructible_v<T, Arguments...>
  explicit constexpr specialization_id(Arguments&&... arguments)
      : default_(std::forward<Arguments>(arguments)...) {}
  specialization_id(const specialization_id&) = delete;
  specialization_id& operator=(const specialization_id&) = delete;

 private:
  friend kernel_handler;
  friend detail::constant_values;
  T default_;
};

namespace detail {

template <auto& Id>
using constant_t = typename std::remove_reference_t<decltype(Id)>::value_type;

#ifdef COHORT_WITH_PLUGIN
extern "C" COHORT_ROLE(variable_key) std::uint64_t __cohort_variable_key(const void* variable);
#endif

/// Never zero. A GPU has no use for the host's addresses, so the plugin gives every pass one number.
template <auto& Id>
COHORT_PRIMITIVE std::uint64_t key_of() {
#ifdef COHORT_WITH_PLUGIN
  return __cohort_variable_key(&Id);
#else
  return reinterpret_cast<std::uintptr_t>(&Id) * 0x9E37'79B9'7F4A'7C15U;
#endif
}

/// A constant has two keys if files of both routes name it.
bool register_constant(const void* id, std::uint64_t key, bool is_read);

template <auto& Id, bool IsRead>
[[gnu::visibility("hidden")]] inline const bool is_known_constant =
    register_constant(&Id, key_of<Id>(), IsRead);

/// Naming one defines the variable, and leaves no code.
template <const bool*>
struct needs {};

template <class T>
T value_from(const void* bytes) {
  alignas(T) std::byte copy[sizeof(T)];
  __builtin_memcpy(copy, bytes, sizeof(T));
  return *std::launder(reinterpret_cast<T*>(copy));
}

/// A hash table, so that most values have a place that the compiler knows.
struct constant_table {
  static constexpr unsigned capacity = 64;
  static constexpr std::size_t large_bytes = 1024;

  struct slot {
    std::uint64_t key;
    std::uint64_t value;  ///< For one that does not fit here, its offset in `large`.
  };
  slot slots[capacity];
  std::byte large[large_bytes];

  COHORT_PRIMITIVE static unsigned home_of(std::uint64_t key) {
    return static_cast<unsigned>(key >> 32) % capacity;
  }

  /// The slot that has the key, or else a free one, or else any.
  COHORT_PRIMITIVE unsigned place_of(std::uint64_t key) const {
    const unsigned home = home_of(key);
    const auto ends_search = [&](unsigned place) { return slots[place].key == key || slots[place].key == 0; };
    if (ends_search(home)) return home;
    unsigned place = (home + 1) % capacity;
    COHORT_DO_NOT_UNROLL
    while (place != home && !ends_search(place)) place = (place + 1) % capacity;
    return place;
  }
};

/// What a command group or a kernel bundle has set.
class constant_values {
 public:
  template <auto& Id>
  void set(const constant_t<Id>& value) {
    static_cast<void>(needs<&is_known_constant<Id, false>>{});
    set(&Id, &value, sizeof value);
  }
  template <auto& Id>
  constant_t<Id> get() const {
    const void* const bytes = find(&Id);
    return bytes != nullptr ? value_from<constant_t<Id>>(bytes) : Id.default_;
  }

  bool empty() const { return values_.empty(); }
  /// Takes those that are not set here.
  void add(const constant_values& other);
  /// Throws errc::kernel_argument if they do not fit.
  void write_to(constant_table& empty_table) const;

  friend bool operator==(const constant_values&, const constant_values&) = default;

 private:
  void set(const void* id, const void* value, std::size_t bytes);
  const void* find(const void* id) const;

  std::vector<std::pair<const void*, std::vector<std::byte>>> values_;
};

/// Whether a kernel of the program reads that constant, or with null any.
bool is_constant_read(const void* id);

}  // namespace detail

class kernel_handler {
 public:
  template <auto& Id>
  COHORT_PRIMITIVE detail::constant_t<Id> get_specialization_constant() const {
    using value_type = detail::constant_t<Id>;
    static_cast<void>(detail::needs<&detail::is_known_constant<Id, true>>{});
    const std::uint64_t key = detail::key_of<Id>();
    // What is read from a fixed place becomes a constant when the kernel is specialised. Testing both words
    // of the likeliest slot keeps LLVM from merging their loads with those of the search.
    auto [found, bits] = table_->slots[table_->home_of(key)];
    if (found != key) {
      if ((found | bits) == 0) return Id.default_;
      const detail::constant_table::slot& elsewhere = table_->slots[table_->place_of(key)];
      if (elsewhere.key != key) return Id.default_;
      bits = elsewhere.value;
    }
    if constexpr (sizeof(value_type) <= sizeof bits) {
      return detail::value_from<value_type>(&bits);
    } else {
      if (bits == 0) return detail::value_from<value_type>(table_->large);
      return detail::value_from<value_type>(table_->large + bits);
    }
  }

 private:
  template <class Kernel>
  friend struct detail::with_constants;
  explicit kernel_handler(const detail::constant_table& table) : table_(&table) {}

  const detail::constant_table* table_;
};

namespace detail {

template <class Kernel, class... Arguments>
concept callable_with = requires(const Kernel& kernel) { kernel(std::declval<Arguments>()...); };

/// In this order, since a kernel that takes anything must not be tried with a handler.
template <class Kernel, class... Arguments>
concept takes_handler_after =
    !callable_with<Kernel, Arguments...> && callable_with<Kernel, Arguments..., kernel_handler>;

/// A kernel that takes a kernel_handler, as one that does not.
template <class Kernel>
struct with_constants {
  Kernel COHORT_MEMBER_ROLE(users_kernel) kernel;
  constant_table constants;

  template <class... Arguments>
    requires callable_with<Kernel, Arguments..., kernel_handler>
  COHORT_COLLECTIVE void operator()(Arguments&&... arguments) const {
    kernel(std::forward<Arguments>(arguments)..., kernel_handler(constants));
  }
};

}  // namespace detail
}  // namespace sycl
