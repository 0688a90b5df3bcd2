// Fiber stacks for one worker. Only the pages that a work-item touches take memory.
#pragma once

#include <cstddef>
#include <vector>

namespace cohort::cpu {

class stack_pool {
 public:
  /// As much private memory as an NVIDIA GPU allows a thread.
  static constexpr std::size_t stack_bytes = std::size_t{512} * 1024;

  stack_pool() = default;
  stack_pool(const stack_pool&) = delete;
  stack_pool& operator=(const stack_pool&) = delete;
  ~stack_pool() { keep_at_most(0); }

  /// The top of a stack, or null if the system has no more address space.
  void* take() {
    if (free_.empty() && !grow()) return nullptr;
    void* const top = free_.back();
    free_.pop_back();
    return top;
  }

  /// The last one given is the next one taken, while it is still in the cache.
  void give(void* top) { free_.push_back(top); }

  /// Takes back every stack, in use or not, and returns all but `count` to the system.
  void keep_at_most(std::size_t count);

  /// Whether every stack is free and there are at most `count`.
  bool is_idle_within(std::size_t count) const;

 private:
  struct slab {
    std::byte* memory;
    bool has_mapped_guards;
  };

  bool grow();
  void add_stacks_of(const slab& added);

  std::vector<slab> slabs_;
  std::vector<void*> free_;
};

}  // namespace cohort::cpu
