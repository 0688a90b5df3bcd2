#include "backends/cpu/stacks/fiber.hpp"

#include <cfenv>

#include "support/assert.hpp"

namespace cohort::cpu {
namespace {

/// Null while the thread is on its own stack.
constinit thread_local const fiber_context* thread_context = nullptr;

}  // namespace

void leave_thread(void* top, std::size_t bytes, fiber_entry entry) {
  COHORT_ASSERT(thread_context == nullptr, "only a thread's own stack starts the first fiber");
  // A kernel may change the rounding, and the system resets that for a signal handler.
  femode_t modes;
  fegetmode(&modes);
  const fiber_context first = make_fiber(top, bytes, entry);
  fiber_context own;
  thread_context = &own;
  target::switch_fiber(&first, &own);
  thread_context = nullptr;
  fesetmode(&modes);
}

void return_to_thread() {
  COHORT_ASSERT(thread_context != nullptr, "only a fiber returns to its thread");
  fiber_context dropped;
  target::switch_fiber(thread_context, &dropped);
  __builtin_unreachable();
}

}  // namespace cohort::cpu
