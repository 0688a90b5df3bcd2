// Tells AddressSanitizer and ThreadSanitizer about a worker's fibers. The program's link decides whether
// either is there, so one runtime serves every build.
#pragma once

#include <cstddef>
#include <vector>

#include "backends/cpu/stacks/stack_pool.hpp"

namespace cohort::cpu {

class sanitizer_notes {
 public:
  static bool are_wanted();

  explicit sanitizer_notes(const stack_pool& stacks) : stacks_(stacks) {}

  /// Each of these two comes straight before the switch. `address` is anywhere in the fiber's stack.
  void leave_thread(const void* address);
  void switch_to(const void* address);
  /// Comes straight after the switch, and forgets every fiber.
  void return_to_thread();

 private:
  void enter_tsan_fiber(std::size_t index);

  const stack_pool& stacks_;
  const void* thread_bottom_ = nullptr;
  std::size_t thread_bytes_ = 0;
  void* thread_fake_stack_ = nullptr;
  void* tsan_thread_ = nullptr;
  std::vector<void*> tsan_fibers_;
};

}  // namespace cohort::cpu
