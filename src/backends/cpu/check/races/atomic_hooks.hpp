// The instrumentation replaces each atomic operation by a call, which has to carry the operation out.
#pragma once

#include <cstddef>
#include <mutex>

#include "backends/cpu/check/race_detector.hpp"

namespace cohort::check {

/// Spans one atomic operation. In a kernel, no other at that address comes between it and its bookkeeping.
class atomic_operation {
 public:
  atomic_operation(const volatile void* address, std::size_t size, const void* code, bool reads = true);
  /// `order` is one of the __ATOMIC_ constants.
  void finish(bool has_read, bool has_written, int order);

 private:
  std::uintptr_t address_;
  std::size_t size_;
  std::uintptr_t code_;
  std::uint32_t chain_ = call_chain;
  unwatched in_runtime_;
  std::unique_lock<std::mutex> lock_;
};

void fence_in_kernel(int order);

template <class T>
bool compare_exchange(volatile T* address, T* expected, T desired, int success, int failure,
                      const void* code) {
  atomic_operation operation(address, sizeof(T), code);
  const bool has_written =
      __atomic_compare_exchange_n(address, expected, desired, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  operation.finish(true, has_written, has_written ? success : failure);
  return has_written;
}

}  // namespace cohort::check

#define COHORT_UPDATE_HOOK(bits, T, name, built_in)                              \
  T __tsan_atomic##bits##_##name(volatile T* address, T operand, int order) {    \
    atomic_operation operation(address, sizeof(T), __builtin_return_address(0)); \
    const T old = built_in(address, operand, __ATOMIC_SEQ_CST);                  \
    operation.finish(true, true, order);                                         \
    return old;                                                                  \
  }

#define COHORT_COMPARE_HOOK(bits, T, name)                                                                  \
  int __tsan_atomic##bits##_##name(volatile T* address, T* expected, T desired, int success, int failure) { \
    return compare_exchange(address, expected, desired, success, failure, __builtin_return_address(0));     \
  }

#define COHORT_ATOMIC_HOOKS(bits, T)                                                                    \
  T __tsan_atomic##bits##_load(const volatile T* address, int order) {                                  \
    atomic_operation operation(address, sizeof(T), __builtin_return_address(0));                        \
    const T value = __atomic_load_n(address, __ATOMIC_SEQ_CST);                                         \
    operation.finish(true, false, order);                                                               \
    return value;                                                                                       \
  }                                                                                                     \
  void __tsan_atomic##bits##_store(volatile T* address, T value, int order) {                           \
    atomic_operation operation(address, sizeof(T), __builtin_return_address(0), false);                 \
    __atomic_store_n(address, value, __ATOMIC_SEQ_CST);                                                 \
    operation.finish(false, true, order);                                                               \
  }                                                                                                     \
  T __tsan_atomic##bits##_compare_exchange_val(volatile T* address, T expected, T desired, int success, \
                                               int failure) {                                           \
    compare_exchange(address, &expected, desired, success, failure, __builtin_return_address(0));       \
    return expected;                                                                                    \
  }                                                                                                     \
  COHORT_COMPARE_HOOK(bits, T, compare_exchange_strong)                                                 \
  COHORT_COMPARE_HOOK(bits, T, compare_exchange_weak)                                                   \
  COHORT_UPDATE_HOOK(bits, T, exchange, __atomic_exchange_n)                                            \
  COHORT_UPDATE_HOOK(bits, T, fetch_add, __atomic_fetch_add)                                            \
  COHORT_UPDATE_HOOK(bits, T, fetch_sub, __atomic_fetch_sub)                                            \
  COHORT_UPDATE_HOOK(bits, T, fetch_and, __atomic_fetch_and)                                            \
  COHORT_UPDATE_HOOK(bits, T, fetch_or, __atomic_fetch_or)                                              \
  COHORT_UPDATE_HOOK(bits, T, fetch_xor, __atomic_fetch_xor)                                            \
  COHORT_UPDATE_HOOK(bits, T, fetch_nand, __atomic_fetch_nand)
