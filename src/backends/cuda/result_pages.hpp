// Keeps a reduction's result in the host's memory, if it is a small shared allocation.
//
// The GPU writes such a result once, and the host then reads it. Left alone, its page would move twice for
// each launch, which takes some 90 µs. But any other use by a kernel, and above all an atomic, is far slower
// across the bus. So a page goes back to the driver's own rules, for good, once a kernel captures it in
// another role.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "backends/cuda/driver.hpp"
#include "runtime/device.hpp"

namespace cohort::cuda {

/// Its members need the GPU's context to be current.
class result_pages {
 public:
  /// Each ignores an allocation that is not small.
  void add_shared_allocation(const void* start, std::size_t bytes);
  void remove_shared_allocation(const void* start);

  void before_launch(const sycl::detail::operation& work, CUdevice gpu) {
    if (pages_on_host_ != 0 || !work.reduction_results.empty()) place(work, gpu);
  }

 private:
  enum class use { unknown, results_alone, mixed };
  struct page {
    std::map<const void*, std::size_t> allocations;
    use seen = use::unknown;
    CUdevice gpu = 0;
  };

  void place(const sycl::detail::operation& work, CUdevice gpu);
  page* page_of(const void* address);
  void keep_on_host(page& chosen, bool is_wanted);

  std::mutex mutex_;
  std::map<std::uintptr_t, page> pages_;
  std::atomic<std::size_t> pages_on_host_ = 0;
};

}  // namespace cohort::cuda
