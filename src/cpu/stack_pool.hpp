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
  void* take();

  struct location {
    std::size_t index;
    const std::byte* bottom;  ///< Null for an address that is in no stack.
    std::size_t bytes;
    const std::byte* top;  ///< As take() gave it.
  };
  std::size_t taken() const { return taken_; }
  location at(std::size_t index) const;
  /// The stack that `address` is in, or in the guard of.
  location locate(const void* address) const;
  bool is_guard(const void* address) const { return address < locate(address).bottom; }

  /// Takes back every stack, and returns all but `count` to the system.
  void keep_at_most(std::size_t count);

 private:
  struct slab {
    std::byte* memory;
    bool has_mapped_guards;
  };

  bool grow();

  std::vector<slab> slabs_;
  std::size_t taken_ = 0;
};

}  // namespace cohort::cpu
