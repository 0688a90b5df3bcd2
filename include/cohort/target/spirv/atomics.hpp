// SPIR-V: atomics and fences. They stay LLVM's own until the plugin has looked for loops that wait.
#pragma once

#include <type_traits>

#include <cohort/target/spirv/built_ins.hpp>

namespace cohort::target {

namespace spirv {

/// Calls `body` with clang's numbers for the order and the scope, as constants. `Usual` stands for every
/// order between the relaxed one and the strongest.
template <int Usual, class Body>
COHORT_PRIMITIVE auto with_constants(memory_order order, memory_scope scope, const Body& body) {
  const auto with_order = [&]<int Order>() __attribute__((always_inline)) {
    if (scope <= memory_scope::work_group) return body.template operator()<Order, __MEMORY_SCOPE_WRKGRP>();
    if (scope <= memory_scope::device) return body.template operator()<Order, __MEMORY_SCOPE_DEVICE>();
    return body.template operator()<Order, __MEMORY_SCOPE_SYSTEM>();
  };
  if (order == memory_order::relaxed) return with_order.template operator()<__ATOMIC_RELAXED>();
  if (order == memory_order::seq_cst) return with_order.template operator()<__ATOMIC_SEQ_CST>();
  return with_order.template operator()<Usual>();
}

}  // namespace spirv

#define COHORT_ATOMIC(usual, ...) \
  spirv::with_constants<usual>(order, scope, [&]<int Order, int Scope> { __VA_ARGS__; })

inline void fence(memory_order order, memory_scope scope) {
  COHORT_ATOMIC(__ATOMIC_ACQ_REL,
                if constexpr (Order != __ATOMIC_RELAXED) __scoped_atomic_thread_fence(Order, Scope));
}

template <class T>
T atomic_load(const T* address, memory_order order, memory_scope scope) {
  T value;
  COHORT_ATOMIC(__ATOMIC_ACQUIRE, __scoped_atomic_load(address, &value, Order, Scope));
  return value;
}

template <class T>
void atomic_store(T* address, T value, memory_order order, memory_scope scope) {
  COHORT_ATOMIC(__ATOMIC_RELEASE, __scoped_atomic_store(address, &value, Order, Scope));
}

template <class T>
T atomic_exchange(T* address, T value, memory_order order, memory_scope scope) {
  T old;
  COHORT_ATOMIC(__ATOMIC_ACQ_REL, __scoped_atomic_exchange(address, &value, &old, Order, Scope));
  return old;
}

template <class T>
bool atomic_compare_exchange(T* address, T& expected, T desired, memory_order order, memory_scope scope) {
  return COHORT_ATOMIC(__ATOMIC_ACQ_REL, return __scoped_atomic_compare_exchange(
                                             address, &expected, &desired, false, Order,
                                             Order == __ATOMIC_ACQ_REL ? __ATOMIC_ACQUIRE : Order, Scope));
}

template <operation Kind, class T>
  requires(std::is_integral_v<T> || Kind == operation::plus)
T atomic_fetch(T* address, T operand, memory_order order, memory_scope scope) {
#define COHORT_FETCH(kind, name)         \
  if constexpr (Kind == operation::kind) \
  return COHORT_ATOMIC(__ATOMIC_ACQ_REL, return __scoped_atomic_fetch_##name(address, operand, Order, Scope))
  COHORT_FETCH(plus, add);
  COHORT_FETCH(minimum, min);
  COHORT_FETCH(maximum, max);
  COHORT_FETCH(bit_and, and);
  COHORT_FETCH(bit_or, or);
  COHORT_FETCH(bit_xor, xor);
#undef COHORT_FETCH
}

/// Most of these change nothing, and then a relaxed one need only read.
template <operation Kind, class T>
  requires(std::is_floating_point_v<T> && (Kind == operation::minimum || Kind == operation::maximum))
T atomic_fetch(T* address, T operand, memory_order order, memory_scope scope) {
  T old = atomic_load(address, memory_order::relaxed, scope);
  for (;;) {
    const bool changes = Kind == operation::minimum ? operand < old : old < operand;
    if (!changes && order == memory_order::relaxed) return old;
    if (atomic_compare_exchange(address, old, changes ? operand : old, order, scope)) return old;
  }
}

#undef COHORT_ATOMIC

}  // namespace cohort::target
