// CPU: atomics and fences. Every scope is the whole system.
#pragma once

#include <type_traits>

#include <cohort/target/cpu/waiting.hpp>

namespace cohort::target {

COHORT_PRIMITIVE constexpr int native_order(memory_order order) {
  switch (order) {
    case memory_order::relaxed: return __ATOMIC_RELAXED;
    case memory_order::acquire: return __ATOMIC_ACQUIRE;
    case memory_order::release: return __ATOMIC_RELEASE;
    case memory_order::acq_rel: return __ATOMIC_ACQ_REL;
    default: return __ATOMIC_SEQ_CST;
  }
}

/// The part of `order` that applies to a read, or to a write.
COHORT_PRIMITIVE constexpr int native_load_order(memory_order order) {
  if (order == memory_order::release) return __ATOMIC_RELAXED;
  return order == memory_order::acq_rel ? __ATOMIC_ACQUIRE : native_order(order);
}
COHORT_PRIMITIVE constexpr int native_store_order(memory_order order) {
  if (order == memory_order::acquire) return __ATOMIC_RELAXED;
  return order == memory_order::acq_rel ? __ATOMIC_RELEASE : native_order(order);
}

/// Any atomic read may be a spin on a work-item that shares this thread, which then has to get its turn.
COHORT_PRIMITIVE void allow_progress(const void* address, std::size_t bytes, memory_scope scope) {
  COHORT_IF_VECTOR_CODE return;  // The plugin leaves a kernel that may wait to fibers.
  if (worker.atomics_until_yield-- == 0 && scheduler::is_time_to_yield()) [[unlikely]]
    wait(scheduler::yield(address, bytes, scope));
}

/// Comes straight before an atomic operation, whose hook in the race detector takes the scope.
COHORT_PRIMITIVE void announce_scope([[maybe_unused]] memory_scope scope) {
  if constexpr (is_built_for_races) *static_cast<volatile memory_scope*>(&worker.atomic_scope) = scope;
}

template <class T>
COHORT_PRIMITIVE void before_atomic_read(const T* address, memory_scope scope) {
  allow_progress(static_cast<const void*>(address), sizeof(T), scope);
  announce_scope(scope);
}

COHORT_PRIMITIVE void fence(memory_order order, memory_scope scope) {
  if (is_built_for_races && order != memory_order::relaxed) announce_scope(scope);
  __atomic_thread_fence(native_order(order));
  allow_progress(nullptr, 0, scope);
}

template <class T>
COHORT_PRIMITIVE T atomic_load(const T* address, memory_order order, memory_scope scope) {
  before_atomic_read(address, scope);
  T value;
  __atomic_load(address, &value, native_load_order(order));
  return value;
}

template <class T>
COHORT_PRIMITIVE void atomic_store(T* address, T value, memory_order order, memory_scope scope) {
  announce_scope(scope);
  __atomic_store(address, &value, native_store_order(order));
}

template <class T>
COHORT_PRIMITIVE T atomic_exchange(T* address, T value, memory_order order, memory_scope scope) {
  before_atomic_read(address, scope);
  T previous;
  __atomic_exchange(address, &value, &previous, native_order(order));
  return previous;
}

template <class T>
COHORT_PRIMITIVE bool atomic_compare_exchange(T* address, T& expected, T desired, memory_order order,
                                              memory_scope scope) {
  before_atomic_read(address, scope);
  return __atomic_compare_exchange(address, &expected, &desired, false, native_order(order),
                                   native_load_order(order));
}

template <operation Kind, class T>
  requires(std::is_integral_v<T> && Kind != operation::minimum && Kind != operation::maximum)
COHORT_PRIMITIVE T atomic_fetch(T* address, T operand, memory_order order, memory_scope scope) {
  before_atomic_read(address, scope);
  if constexpr (Kind == operation::plus) {
    return __atomic_fetch_add(address, operand, native_order(order));
  } else if constexpr (Kind == operation::bit_and) {
    return __atomic_fetch_and(address, operand, native_order(order));
  } else if constexpr (Kind == operation::bit_or) {
    return __atomic_fetch_or(address, operand, native_order(order));
  } else {
    static_assert(Kind == operation::bit_xor);
    return __atomic_fetch_xor(address, operand, native_order(order));
  }
}

#if defined(COHORT_WITH_PLUGIN) && !defined(COHORT_WITH_RACES)
/// As one instruction, which vector code can make once for all lanes.
template <operation Kind, class T>
  requires(std::is_integral_v<T> && (Kind == operation::minimum || Kind == operation::maximum))
COHORT_PRIMITIVE T atomic_fetch(T* address, T operand, memory_order order, memory_scope scope) {
  before_atomic_read(address, scope);
  return Kind == operation::minimum ? __atomic_fetch_min(address, operand, native_order(order))
                                    : __atomic_fetch_max(address, operand, native_order(order));
}
#endif

}  // namespace cohort::target
