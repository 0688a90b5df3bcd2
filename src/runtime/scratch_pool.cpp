#include "runtime/scratch_pool.hpp"

#include <algorithm>
#include <bit>

#include "support/text.hpp"

namespace cohort::runtime {

scratch_pool::block scratch_pool::borrow(std::size_t half_bytes) {
  std::unique_lock lock(mutex_);
  if (const auto found = spares_.lower_bound(half_bytes); found != spares_.end()) {
    const auto node = spares_.extract(found);
    return {node.mapped(), node.key()};
  }
  lock.unlock();
  constexpr std::size_t least_half_bytes = 64 << 10;
  half_bytes = std::bit_ceil(std::max(half_bytes, least_half_bytes));
  void* const memory = owner_.allocate(sycl::usm::alloc::device, 2 * half_bytes);
  if (memory == nullptr) {
    throw error(sycl::errc::memory_allocation, owner_.facts.name, " lacks ", 2 * half_bytes,
                " bytes for a reduction's partial results. Use fewer work-groups, or free some memory");
  }
  owner_.zero_now(memory, half_bytes);
  return {static_cast<std::byte*>(memory), half_bytes};
}

void scratch_pool::give_back(block idle) {
  const std::lock_guard lock(mutex_);
  spares_.emplace(idle.half_bytes, idle.start);
}

void scratch_loan::provide(const sycl::detail::kernel_launch& launch, std::size_t groups) {
  const std::size_t needed =
      std::max(sycl::detail::reduction_scratch::counter_bytes(groups), 2 * groups * launch.partial_bytes);
  if (blocks_.empty() || blocks_.back().half_bytes < needed) blocks_.push_back(pool_.borrow(needed));
  const auto [start, half_bytes] = blocks_.back();
  *launch.scratch = {reinterpret_cast<std::uint32_t*>(start), start + half_bytes};
}

}  // namespace cohort::runtime
