#include "cpu/stack_pool.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>

namespace cohort::cpu {
namespace {

constexpr std::size_t stacks_per_slab = 64;

/// Stacks at equal alignment compete for the same cache sets. Five lines apart, 64 of them cover all sets.
constexpr std::size_t stagger = 320;

/// MADV_GUARD_INSTALL, from Linux 6.13: a guard page that does not split the mapping.
constexpr int install_guard = 102;

/// On older kernels each guard costs two of the 65,530 mappings that vm.max_map_count allows by default.
/// Slabs beyond this many, which only a large root-synchronised launch needs, go without.
constinit std::atomic<int> guarded_slabs_left = 256;

std::size_t page_bytes() {
  static const auto bytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return bytes;
}

/// A guard page, the stack, and a page to stagger in.
std::size_t stride() { return stack_pool::stack_bytes + 2 * page_bytes(); }

/// Returns whether the guards took mappings.
bool add_guards(std::byte* slab) {
  std::size_t i = 0;
  while (i < stacks_per_slab && madvise(slab + i * stride(), page_bytes(), install_guard) == 0) ++i;
  if (i == stacks_per_slab) return false;
  if (--guarded_slabs_left < 0) {
    ++guarded_slabs_left;
    return false;
  }
  for (; i < stacks_per_slab; ++i) mprotect(slab + i * stride(), page_bytes(), PROT_NONE);
  return true;
}

}  // namespace

bool stack_pool::grow() {
  const std::size_t bytes = stacks_per_slab * stride();
  void* const memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) return false;
  madvise(memory, bytes, MADV_NOHUGEPAGE);  // A huge page would make every untouched byte resident.
  auto* const start = static_cast<std::byte*>(memory);
  slabs_.push_back({start, add_guards(start)});
  return true;
}

void* stack_pool::take() {
  const std::size_t index = taken_ / stacks_per_slab;
  if (index == slabs_.size() && !grow()) return nullptr;
  const std::size_t place = taken_++ % stacks_per_slab;
  return slabs_[index].memory + (place + 1) * stride() - place * stagger % 4096;
}

void stack_pool::keep_at_most(std::size_t count) {
  for (; slabs_.size() * stacks_per_slab > count; slabs_.pop_back()) {
    munmap(slabs_.back().memory, stacks_per_slab * stride());
    if (slabs_.back().has_mapped_guards) ++guarded_slabs_left;
  }
  taken_ = 0;
}

}  // namespace cohort::cpu
