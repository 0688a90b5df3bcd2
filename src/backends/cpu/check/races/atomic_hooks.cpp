#include "backends/cpu/check/races/atomic_hooks.hpp"

#include <atomic>

namespace cohort::check {
extern "C" {

COHORT_ATOMIC_HOOKS(8, std::uint8_t)
COHORT_ATOMIC_HOOKS(16, std::uint16_t)
COHORT_ATOMIC_HOOKS(32, std::uint32_t)
COHORT_ATOMIC_HOOKS(64, std::uint64_t)

void __tsan_atomic_thread_fence(int order) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  if (call_chain != 0) fence_in_kernel(order);
}

void __tsan_atomic_signal_fence(int) {}

}  // extern "C"
}  // namespace cohort::check
