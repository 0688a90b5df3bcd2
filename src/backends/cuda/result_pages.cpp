#include "backends/cuda/result_pages.hpp"

#include <unistd.h>

#include <cstring>

namespace cohort::cuda {
namespace {

constexpr std::size_t most_small_bytes = 256;

/// Advice holds for the whole of each page that it touches.
std::uintptr_t page_number(const void* address) {
  static const auto page_bytes = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  return reinterpret_cast<std::uintptr_t>(address) / page_bytes;
}

}  // namespace

void result_pages::add_shared_allocation(const void* start, std::size_t bytes) {
  if (bytes > most_small_bytes) return;
  const std::lock_guard lock(mutex_);
  pages_[page_number(start)].allocations.emplace(start, bytes);
}

void result_pages::remove_shared_allocation(const void* start) {
  const std::lock_guard lock(mutex_);
  page* const holder = page_of(start);
  if (holder == nullptr || !holder->allocations.contains(start)) return;
  if (holder->allocations.size() > 1) return static_cast<void>(holder->allocations.erase(start));
  if (holder->seen == use::results_alone) keep_on_host(*holder, false);
  pages_.erase(page_number(start));
}

result_pages::page* result_pages::page_of(const void* address) {
  const auto found = pages_.find(page_number(address));
  return found != pages_.end() ? &found->second : nullptr;
}

void result_pages::place(const sycl::detail::operation& work, CUdevice gpu) {
  const std::lock_guard lock(mutex_);
  if (pages_.empty()) return;
  // Each result is among the captures once. Any more addresses of its page are for another use.
  std::map<page*, int> other_uses;
  for (const void* const result : work.reduction_results) {
    if (page* const holder = page_of(result)) --other_uses[holder];
  }
  for (std::size_t at = 0; at + sizeof(void*) <= work.payload_bytes; at += sizeof(void*)) {
    const void* captured = nullptr;
    std::memcpy(static_cast<void*>(&captured), static_cast<const std::byte*>(work.payload.get()) + at,
                sizeof captured);
    if (page* const holder = page_of(captured)) ++other_uses[holder];
  }
  for (const auto& [each, count] : other_uses) {
    if (count > 0) {
      if (each->seen == use::results_alone) keep_on_host(*each, false);
      each->seen = use::mixed;
    } else if (each->seen == use::unknown) {
      each->seen = use::results_alone;
      each->gpu = gpu;
      keep_on_host(*each, true);
    }
  }
}

// It is only advice, and a GPU that cannot take it loses nothing.
void result_pages::keep_on_host(page& chosen, bool is_wanted) {
  const auto [start, bytes] = *chosen.allocations.begin();
  driver.cuMemAdvise(
      device_address(start), bytes,
      is_wanted ? CU_MEM_ADVISE_SET_PREFERRED_LOCATION : CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION,
      CU_DEVICE_CPU);
  driver.cuMemAdvise(device_address(start), bytes,
                     is_wanted ? CU_MEM_ADVISE_SET_ACCESSED_BY : CU_MEM_ADVISE_UNSET_ACCESSED_BY, chosen.gpu);
  if (is_wanted) {
    ++pages_on_host_;
    return;
  }
  --pages_on_host_;
  // The GPU would keep its mapping of the host's copy, and never ask for the page.
  driver.cuMemPrefetchAsync(device_address(start), bytes, chosen.gpu, nullptr);
}

}  // namespace cohort::cuda
