// Fiber stacks for one worker. Only the pages that a work-item touches take memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cohort::cpu {

/// The least memory that a stack takes once it is used. That is 64 KiB on many AArch64 hosts.
std::size_t page_bytes();

class stack_pool {
 public:
  /// As much private memory as an NVIDIA GPU allows a thread.
  static constexpr std::size_t stack_bytes = std::size_t{512} * 1024;
  /// Below each stack, and unused above it. Wide enough for the frames of the C library, which has no probes
  /// to keep them from stepping over it.
  static constexpr std::size_t guard_bytes = std::size_t{64} * 1024;

  /// How many work-groups, shared evenly among `workers`, the limits on address space leave stacks for.
  static std::size_t groups_that_fit(std::size_t group_size, std::size_t workers);

  stack_pool();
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
  /// From `address` to the top of its stack. Empty if it is in none.
  std::span<const std::uintptr_t> words_above(const void* address) const;
  bool is_guard(const void* address) const { return address < locate(address).bottom; }
  /// Whether a stack that the system could give no guard has been overrun since it was taken.
  bool has_unguarded_overflow() const;

  /// Takes back every stack, and returns all but `count` to the system.
  void keep_at_most(std::size_t count);

 private:
  enum class guard_kind {
    marked,   ///< In the page table.
    mapped,   ///< Mappings of their own.
    watched,  ///< None, but the system tells whether their pages have been touched.
    none,
  };
  struct slab {
    std::byte* memory;
    guard_kind guards;
  };

  static guard_kind add_guards(std::byte* slab);
  bool grow();

  const std::size_t stride_;  ///< From one stack to the next.
  std::vector<slab> slabs_;
  std::size_t taken_ = 0;
};

}  // namespace cohort::cpu
