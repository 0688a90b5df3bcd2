// Making fibers, and the way between a worker's own stack and its fibers.
#pragma once

#include <cohort/target/cpu/fiber_switch.hpp>
#include <cstddef>

namespace cohort::cpu {

/// What every fiber runs. It never returns.
void fiber_main();

/// Starts a fiber on `stack`, and returns when any fiber calls return_to_thread.
void leave_thread(void* stack, std::size_t bytes);
[[noreturn]] void return_to_thread();

/// A context for switch_fiber, which starts a fiber on `stack`.
#if COHORT_INLINE_SWITCH
inline void* make_fiber(void* stack, std::size_t) {
  void** const top = static_cast<void**>(stack);
  top[-1] = nullptr;  // The return address, which ends a backtrace.
  top[-2] = reinterpret_cast<void*>(&fiber_main);
  return static_cast<void*>(top - 2);
}
#else
void* make_fiber(void* stack, std::size_t bytes);
#endif

}  // namespace cohort::cpu
