#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <cohort/collectives/atomics.hpp>
#include <sycl/memory_model.hpp>

namespace sycl {

template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space AddressSpace = access::address_space::generic_space>
class atomic_ref {
  static_assert((std::is_arithmetic_v<T> || std::is_pointer_v<T>) && (sizeof(T) == 4 || sizeof(T) == 8),
                "atomic_ref takes a pointer, or an integer or floating-point type of 4 or 8 bytes");
  static_assert(DefaultOrder != memory_order::acquire && DefaultOrder != memory_order::release,
                "the default order of an atomic_ref is relaxed, acq_rel or seq_cst");
  using operation = cohort::target::operation;
  using call_site = cohort::target::call_site;  // For the report of an endless spin.

 public:
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;
  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order =
      DefaultOrder == memory_order::acq_rel ? memory_order::acquire : DefaultOrder;
  static constexpr memory_order default_write_order =
      DefaultOrder == memory_order::acq_rel ? memory_order::release : DefaultOrder;
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  COHORT_IN_KERNEL explicit atomic_ref(T& object, call_site site = call_site::current()) : address_(&object) {
    cohort::target::enter_atomic(site);
  }
  atomic_ref(const atomic_ref&) noexcept = default;
  atomic_ref& operator=(const atomic_ref&) = delete;

  COHORT_IN_KERNEL bool is_lock_free() const noexcept { return true; }

  COHORT_IN_KERNEL void store(T value, memory_order order = default_write_order,
                              memory_scope scope = default_scope) const noexcept {
    cohort::target::atomic_store(address_, value, order, scope);
  }
  COHORT_IN_KERNEL T operator=(T value) const noexcept {
    store(value);
    return value;
  }

  COHORT_IN_KERNEL T load(memory_order order = default_read_order, memory_scope scope = default_scope,
                          call_site site = call_site::current()) const noexcept {
    cohort::target::enter_atomic(site);
    return cohort::target::atomic_load(address_, order, scope);
  }
  COHORT_IN_KERNEL operator T() const noexcept {
    return cohort::target::atomic_load(address_, default_read_order, default_scope);
  }

  COHORT_IN_KERNEL T exchange(T value, memory_order order = DefaultOrder, memory_scope scope = default_scope,
                              call_site site = call_site::current()) const noexcept {
    cohort::target::enter_atomic(site);
    return cohort::target::atomic_exchange(address_, value, order, scope);
  }

  COHORT_IN_KERNEL bool compare_exchange_strong(T& expected, T desired, memory_order order = DefaultOrder,
                                                memory_scope scope = default_scope,
                                                call_site site = call_site::current()) const noexcept {
    cohort::target::enter_atomic(site);
    return cohort::target::atomic_compare_exchange(address_, expected, desired, order, scope);
  }
  COHORT_IN_KERNEL bool compare_exchange_strong(T& expected, T desired, memory_order success,
                                                memory_order failure, memory_scope scope = default_scope,
                                                call_site site = call_site::current()) const noexcept {
    return compare_exchange_strong(expected, desired, covering(success, failure), scope, site);
  }
  COHORT_IN_KERNEL bool compare_exchange_weak(T& expected, T desired, memory_order order = DefaultOrder,
                                              memory_scope scope = default_scope,
                                              call_site site = call_site::current()) const noexcept {
    return compare_exchange_strong(expected, desired, order, scope, site);
  }
  COHORT_IN_KERNEL bool compare_exchange_weak(T& expected, T desired, memory_order success,
                                              memory_order failure, memory_scope scope = default_scope,
                                              call_site site = call_site::current()) const noexcept {
    return compare_exchange_strong(expected, desired, success, failure, scope, site);
  }

  COHORT_IN_KERNEL T fetch_add(difference_type operand, memory_order order = DefaultOrder,
                               memory_scope scope = default_scope) const noexcept {
    if constexpr (std::is_pointer_v<T>) {
      const auto bytes = static_cast<std::uintptr_t>(operand) * sizeof(std::remove_pointer_t<T>);
      return reinterpret_cast<T>(cohort::detail::atomic_fetch<operation::plus>(
          reinterpret_cast<std::uintptr_t*>(address_), bytes, order, scope));
    } else {
      return cohort::detail::atomic_fetch<operation::plus>(address_, operand, order, scope);
    }
  }
  COHORT_IN_KERNEL T fetch_sub(difference_type operand, memory_order order = DefaultOrder,
                               memory_scope scope = default_scope) const noexcept {
    return fetch_add(negated(operand), order, scope);
  }

#define COHORT_FETCH(name, kind, trait)                                                                     \
  COHORT_IN_KERNEL T name(T operand, memory_order order = DefaultOrder, memory_scope scope = default_scope) \
      const noexcept                                                                                        \
    requires std::trait<T>                                                                                  \
  {                                                                                                         \
    return cohort::detail::atomic_fetch<operation::kind>(address_, operand, order, scope);                  \
  }
  COHORT_FETCH(fetch_min, minimum, is_arithmetic_v)
  COHORT_FETCH(fetch_max, maximum, is_arithmetic_v)
  COHORT_FETCH(fetch_and, bit_and, is_integral_v)
  COHORT_FETCH(fetch_or, bit_or, is_integral_v)
  COHORT_FETCH(fetch_xor, bit_xor, is_integral_v)
#undef COHORT_FETCH

  COHORT_IN_KERNEL T operator+=(difference_type operand) const noexcept {
    const T old = fetch_add(operand);
    if constexpr (std::is_integral_v<T>) {
      const std::uint64_t wrapped = static_cast<std::uint64_t>(old) + static_cast<std::uint64_t>(operand);
      return static_cast<T>(wrapped);
    } else {
      return old + operand;
    }
  }
  COHORT_IN_KERNEL T operator-=(difference_type operand) const noexcept { return *this += negated(operand); }
  COHORT_IN_KERNEL T operator&=(T operand) const noexcept { return fetch_and(operand) & operand; }
  COHORT_IN_KERNEL T operator|=(T operand) const noexcept { return fetch_or(operand) | operand; }
  COHORT_IN_KERNEL T operator^=(T operand) const noexcept { return fetch_xor(operand) ^ operand; }
  COHORT_IN_KERNEL T operator++() const noexcept { return *this += 1; }
  COHORT_IN_KERNEL T operator--() const noexcept { return *this -= 1; }
  COHORT_IN_KERNEL T operator++(int) const noexcept { return fetch_add(1); }
  COHORT_IN_KERNEL T operator--(int) const noexcept { return fetch_sub(1); }

 private:
  /// Atomic integers wrap, signed ones too.
  COHORT_IN_KERNEL static difference_type negated(difference_type value) {
    if constexpr (std::is_floating_point_v<T>) {
      return -value;
    } else {
      return static_cast<difference_type>(0 - static_cast<std::uint64_t>(value));
    }
  }

  /// The weakest order that is as strong as both.
  COHORT_IN_KERNEL static memory_order covering(memory_order success, memory_order failure) {
    if (success == memory_order::release && failure == memory_order::acquire) return memory_order::acq_rel;
    return success > failure ? success : failure;
  }

  T* address_;
};

}  // namespace sycl
