// Built without sanitizers: these functions are entered as one fiber and left as another.
#include "backends/cpu/stacks/sanitizers.hpp"

extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, std::size_t bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom,
                                                   std::size_t* old_bytes);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, std::size_t bytes);
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
}

namespace cohort::cpu {
namespace {

bool has_asan() { return &__asan_unpoison_memory_region != nullptr; }
bool has_tsan() { return &__tsan_switch_to_fiber != nullptr; }

}  // namespace

bool sanitizer_notes::are_wanted() { return has_asan() || has_tsan(); }

void sanitizer_notes::enter_tsan_fiber(std::size_t index) {
  if (index >= tsan_fibers_.size()) tsan_fibers_.resize(index + 1);
  if (tsan_fibers_[index] == nullptr) tsan_fibers_[index] = __tsan_create_fiber(0);
  __tsan_switch_to_fiber(tsan_fibers_[index], 0);
}

void sanitizer_notes::leave_thread(const void* address) {
  const stack_pool::location stack = stacks_.locate(address);
  if (has_asan()) {
    __sanitizer_start_switch_fiber(&thread_fake_stack_, stack.bottom, stack.bytes);
    __sanitizer_finish_switch_fiber(nullptr, &thread_bottom_, &thread_bytes_);
  }
  if (has_tsan()) {
    tsan_thread_ = __tsan_get_current_fiber();
    enter_tsan_fiber(stack.index);
  }
}

void sanitizer_notes::switch_to(const void* address) {
  const stack_pool::location stack = stacks_.locate(address);
  if (has_asan()) {
    void* shared_fake_stack = nullptr;  // One for each fiber would take megabytes.
    __sanitizer_start_switch_fiber(&shared_fake_stack, stack.bottom, stack.bytes);
    __sanitizer_finish_switch_fiber(shared_fake_stack, nullptr, nullptr);
  }
  if (has_tsan()) enter_tsan_fiber(stack.index);
}

void sanitizer_notes::return_to_thread() {
  if (has_asan()) {
    __sanitizer_start_switch_fiber(nullptr, thread_bottom_, thread_bytes_);
    __sanitizer_finish_switch_fiber(thread_fake_stack_, nullptr, nullptr);
    // Fibers are dropped without unwinding, which leaves the red zones of their frames behind.
    for (std::size_t i = 0; i < stacks_.taken(); ++i)
      __asan_unpoison_memory_region(stacks_.at(i).bottom, stacks_.at(i).bytes);
  }
  if (has_tsan()) {
    __tsan_switch_to_fiber(tsan_thread_, 0);
    for (void* const fiber : tsan_fibers_) {
      if (fiber != nullptr) __tsan_destroy_fiber(fiber);
    }
    tsan_fibers_.clear();
  }
}

}  // namespace cohort::cpu
