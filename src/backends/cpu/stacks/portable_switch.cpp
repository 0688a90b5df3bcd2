// The switch between fibers on any processor, by Boost.Context.
//
// Boost's handle of a suspended fiber would unwind that fiber if it were destroyed. So each handle lies on
// its own fiber's stack and is dropped with it, and a context is just the handle's address. This file is
// built without sanitizers, which could move a handle off the stack.
#include "backends/cpu/stacks/fiber.hpp"

#if !COHORT_INLINE_SWITCH
#include <boost/context/fiber.hpp>
#include <memory>

namespace cohort {
namespace {

using handle = boost::context::fiber;

/// Stands in for an allocator, since the stacks belong to a pool.
struct borrowed_stack {
  void deallocate(boost::context::stack_context&) noexcept {}
};

/// Boost gives a fiber's handle to the one that it resumes, which has to put it here.
constinit thread_local handle* last_suspended = nullptr;

}  // namespace

void target::switch_fiber(const fiber_context* next, fiber_context* save) {
  handle& resumed = *static_cast<handle*>(*next);
  handle own;
  *save = last_suspended = &own;
  handle from = std::move(resumed).resume();
  std::construct_at(last_suspended, std::move(from));
}

cpu::fiber_context cpu::make_fiber(void* top, std::size_t bytes, fiber_entry entry) {
  handle* const own = static_cast<handle*>(top) - 1;
  boost::context::stack_context stack;
  stack.sp = top;
  stack.size = bytes;
  const auto start = [entry](handle&& from) -> handle {
    std::construct_at(last_suspended, std::move(from));
    entry();
    __builtin_unreachable();
  };
  return std::construct_at(own, std::allocator_arg,
                           boost::context::preallocated(own, bytes - sizeof(handle), stack), borrowed_stack{},
                           start);
}

}  // namespace cohort
#endif
