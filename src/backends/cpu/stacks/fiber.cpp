#include "backends/cpu/stacks/fiber.hpp"

#include <boost/context/detail/fcontext.hpp>

namespace cohort {
namespace {

using boost::context::detail::jump_fcontext;
using boost::context::detail::make_fcontext;
using boost::context::detail::transfer_t;

constinit thread_local void* thread_context = nullptr;

/// A jump carries where the jumper wants its own context kept.
void keep_context(transfer_t from) { *static_cast<void**>(from.data) = from.fctx; }

void jump(void* context, void** save) { keep_context(jump_fcontext(context, static_cast<void*>(save))); }

void enter_fiber(transfer_t from) {
  keep_context(from);
  cpu::fiber_main();
}

}  // namespace

void cpu::leave_thread(void* stack, std::size_t bytes) {
  jump(make_fcontext(stack, bytes, &enter_fiber), &thread_context);
}

void cpu::return_to_thread() {
  void* discarded = nullptr;
  jump(thread_context, &discarded);
  __builtin_unreachable();
}

#if !COHORT_INLINE_SWITCH
void target::switch_fiber(const fiber_context* next, fiber_context* save) { jump(*next, save); }
cpu::fiber_context cpu::make_fiber(void* stack, std::size_t bytes) {
  return make_fcontext(stack, bytes, &enter_fiber);
}
#endif

}  // namespace cohort
