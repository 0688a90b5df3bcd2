// Making fibers, and the way between a worker's own stack and its fibers.
#pragma once

#include <cohort/target/cpu/fiber_switch.hpp>
#include <cstddef>

namespace cohort::cpu {

using target::fiber_context;

/// What every fiber runs. It never returns.
void fiber_main();

/// Starts a fiber on `stack`, and returns when any fiber calls return_to_thread.
void leave_thread(void* stack, std::size_t bytes);
[[noreturn]] void return_to_thread();

/// A context for switch_fiber, which starts a fiber on `stack`.
#if COHORT_INLINE_SWITCH
inline fiber_context make_fiber(void* stack, std::size_t) {
  void** const return_address = static_cast<void**>(stack) - 1;
  *return_address = nullptr;  // Ends a backtrace.
  return {static_cast<void*>(return_address), nullptr, reinterpret_cast<void*>(&fiber_main)};
}
inline const void* stack_address(const fiber_context& of) { return of.stack_pointer; }
#else
fiber_context make_fiber(void* stack, std::size_t bytes);
inline const void* stack_address(fiber_context of) { return of; }
#endif

}  // namespace cohort::cpu
