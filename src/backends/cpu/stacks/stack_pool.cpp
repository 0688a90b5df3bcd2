#include "backends/cpu/stacks/stack_pool.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "backends/cpu/stacks/address_space.hpp"
#include "support/assert.hpp"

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

constexpr std::size_t guard_bytes = stack_pool::guard_bytes;

/// A guard, the stack, and a page to stagger in.
std::size_t stride() { return guard_bytes + stack_pool::stack_bytes + page_bytes(); }

std::size_t slab_bytes() { return stacks_per_slab * stride() + guard_bytes; }

constinit std::atomic<std::size_t> slabs_in_process = 0;

bool is_a_guard_touched(std::byte* slab) {
  std::vector<unsigned char> pages(slab_bytes() / page_bytes());
  if (mincore(slab, slab_bytes(), pages.data()) != 0) return true;
  for (std::size_t start = 0; start < slab_bytes(); start += stride()) {
    const auto guard = std::span(pages).subspan(start / page_bytes(), guard_bytes / page_bytes());
    if (std::ranges::any_of(guard, [](unsigned char page) { return (page & 1) != 0; })) return true;
  }
  return false;
}

}  // namespace

std::size_t page_bytes() { return static_cast<std::size_t>(getpagesize()); }

std::size_t stack_pool::groups_that_fit(std::size_t group_size, std::size_t workers) {
  const std::size_t slabs = address_space_for_stacks(slabs_in_process * slab_bytes()) / slab_bytes();
  const std::size_t for_each_worker = slabs / workers * stacks_per_slab / group_size;
  if (for_each_worker != 0) return for_each_worker * workers;
  return slabs / ((group_size - 1) / stacks_per_slab + 1);  // Some workers go without.
}

stack_pool::stack_pool() : stride_(stride()) {
  COHORT_ASSERT(guard_bytes % page_bytes() == 0, "a guard is whole pages");
}

stack_pool::guard_kind stack_pool::add_guards(std::byte* slab) {
  static const bool ignores_advice = madvise(slab, guard_bytes, -1) == 0;  // As qemu does.
  std::size_t i = 0;
  while (!ignores_advice && i < stacks_per_slab &&
         madvise(slab + i * stride(), guard_bytes, install_guard) == 0)
    ++i;
  if (i == stacks_per_slab) return guard_kind::marked;
  if (--guarded_slabs_left < 0) {
    ++guarded_slabs_left;
    return is_a_guard_touched(slab) ? guard_kind::none : guard_kind::watched;
  }
  for (; i < stacks_per_slab; ++i) mprotect(slab + i * stride(), guard_bytes, PROT_NONE);
  return guard_kind::mapped;
}

bool stack_pool::has_unguarded_overflow() const {
  const auto used = std::span(slabs_).first((taken_ + stacks_per_slab - 1) / stacks_per_slab);
  return std::ranges::any_of(used, [](const slab& each) {
    return each.guards == guard_kind::watched && is_a_guard_touched(each.memory);
  });
}

bool stack_pool::grow() {
  const std::size_t bytes = slab_bytes();
  void* const memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) return false;
  madvise(memory, bytes, MADV_NOHUGEPAGE);  // A huge page would make every untouched byte resident.
  auto* const start = static_cast<std::byte*>(memory);
  slabs_.push_back({start, add_guards(start)});
  ++slabs_in_process;
  return true;
}

stack_pool::location stack_pool::at(std::size_t index) const {
  const std::size_t place = index % stacks_per_slab;
  const std::byte* const start = slabs_[index / stacks_per_slab].memory + place * stride_;
  return {index, start + guard_bytes, stride_ - guard_bytes, start + stride_ - place * stagger % 4096};
}

stack_pool::location stack_pool::locate(const void* address) const {
  for (std::size_t i = 0; i < slabs_.size(); ++i) {
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(slabs_[i].memory);
    if (offset < stacks_per_slab * stride_) return at(i * stacks_per_slab + offset / stride_);
  }
  return {};
}

std::span<const std::uintptr_t> stack_pool::words_above(const void* address) const {
  const auto* const top = reinterpret_cast<const std::uintptr_t*>(locate(address).top);
  if (top == nullptr) return {};
  return {static_cast<const std::uintptr_t*>(address), top};
}

void* stack_pool::take() {
  if (taken_ / stacks_per_slab == slabs_.size() && !grow()) return nullptr;
  return const_cast<std::byte*>(at(taken_++).top);
}

void stack_pool::keep_at_most(std::size_t count) {
  // A stack with no guard is never kept: a later launch might have had a guarded one.
  const auto unguarded =
      std::ranges::find_if(slabs_, [](const slab& each) { return each.guards >= guard_kind::watched; });
  count = std::min(count, static_cast<std::size_t>(unguarded - slabs_.begin()) * stacks_per_slab);
  for (; slabs_.size() * stacks_per_slab > count; slabs_.pop_back()) {
    munmap(slabs_.back().memory, slab_bytes());
    --slabs_in_process;
    if (slabs_.back().guards == guard_kind::mapped) ++guarded_slabs_left;
  }
  taken_ = 0;
}

}  // namespace cohort::cpu
