// Every atomic read-modify-write: the target's instruction where it has one, else compare and exchange.
#pragma once

#include <cohort/target/target.hpp>

namespace cohort::detail {

template <target::operation Kind>
struct exchange_until_unchanged {
  static_assert(Kind == target::operation::plus || Kind == target::operation::minimum ||
                Kind == target::operation::maximum);

  template <class T>
  COHORT_PRIMITIVE T operator()(T* address, T operand, target::memory_order order,
                                target::memory_scope scope) const {
    const auto updated = [&](T old) -> T {
      if constexpr (Kind == target::operation::plus) return old + operand;
      return (Kind == target::operation::minimum ? operand < old : old < operand) ? operand : old;
    };
    T old = target::atomic_load(address, target::memory_order::relaxed, scope);
    while (!target::atomic_compare_exchange(address, old, updated(old), order, scope)) {
    }
    return old;
  }
};

template <target::operation Kind, class T>
COHORT_IN_KERNEL T atomic_fetch(T* address, T operand, target::memory_order order,
                                target::memory_scope scope) {
  if constexpr (requires { target::atomic_fetch<Kind>(address, operand, order, scope); }) {
    return target::atomic_fetch<Kind>(address, operand, order, scope);
  } else {
    // Lanes in step would spoil each other's attempts.
    return target::without_lockstep(exchange_until_unchanged<Kind>{}, address, operand, order, scope);
  }
}

}  // namespace cohort::detail
