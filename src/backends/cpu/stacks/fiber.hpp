// Making fibers, and the way between a worker's own stack and its fibers.
//
// A fiber is never unwound. It is simply not resumed, and its stack goes to another.
#pragma once

#include <cohort/target/cpu/fiber_switch.hpp>
#include <cstddef>

namespace cohort::cpu {

using target::fiber_context;

/// What a fiber runs. It must not return.
using fiber_entry = void (*)();

/// Starts a fiber on the `bytes` below `top`, and returns when any fiber calls return_to_thread. The thread
/// then has the floating-point modes that it had before.
void leave_thread(void* top, std::size_t bytes, fiber_entry entry);
/// A signal handler may call this too.
[[noreturn]] void return_to_thread();

/// A context for switch_fiber, which starts a fiber on the `bytes` below `top`.
#if COHORT_INLINE_SWITCH
inline fiber_context make_fiber(void* top, std::size_t, fiber_entry entry) {
  void** const return_address = static_cast<void**>(top) - 1;
  *return_address = nullptr;  // Ends a backtrace.
  return {static_cast<void*>(return_address), nullptr, reinterpret_cast<void*>(entry)};
}
inline const void* stack_address(const fiber_context& of) { return of.stack_pointer; }
#else
fiber_context make_fiber(void* top, std::size_t bytes, fiber_entry entry);
inline const void* stack_address(fiber_context of) { return of; }
#endif

}  // namespace cohort::cpu
