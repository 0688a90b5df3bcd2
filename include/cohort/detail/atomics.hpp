// Every atomic read-modify-write: the target's instruction where it has one, else compare and exchange.
#pragma once

#include <cohort/target/target.hpp>

namespace cohort::detail {

template <target::operation Kind, class T>
COHORT_IN_KERNEL T atomic_fetch(T* address, T operand, target::memory_order order,
                                target::memory_scope scope) {
  using target::operation;
  if constexpr (requires { target::atomic_fetch<Kind>(address, operand, order, scope); }) {
    return target::atomic_fetch<Kind>(address, operand, order, scope);
  } else {
    static_assert(Kind == operation::plus || Kind == operation::minimum || Kind == operation::maximum);
    const auto updated = [&](T old) -> T {
      if constexpr (Kind == operation::plus) return old + operand;
      return (Kind == operation::minimum ? operand < old : old < operand) ? operand : old;
    };
    T old = target::atomic_load(address, target::memory_order::relaxed, scope);
    while (!target::atomic_compare_exchange(address, old, updated(old), order, scope)) {
    }
    return old;
  }
}

}  // namespace cohort::detail
