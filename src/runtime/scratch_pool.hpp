// Memory for reductions. Queues pass it on to each other, because freeing any may wait for the whole device.
#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "runtime/device.hpp"

namespace cohort::runtime {

class scratch_pool {
 public:
  explicit scratch_pool(device& owner) : owner_(owner) {}

  /// Its first half is counters, which are zero between launches.
  struct block {
    std::byte* start;
    std::size_t half_bytes;
  };
  block borrow(std::size_t half_bytes);
  void give_back(block idle);

 private:
  device& owner_;
  std::mutex mutex_;
  std::multimap<std::size_t, std::byte*> spares_;
};

/// For kernels that run one after another. All must have ended before it is destroyed.
class scratch_loan {
 public:
  explicit scratch_loan(scratch_pool& pool) : pool_(pool) {}
  scratch_loan(const scratch_loan&) = delete;
  scratch_loan& operator=(const scratch_loan&) = delete;
  ~scratch_loan() {
    for (const scratch_pool::block& each : blocks_) pool_.give_back(each);
  }

  /// Fills in the launch's `scratch`.
  void provide(const sycl::detail::kernel_launch& launch, std::size_t groups);
  /// For a forked child, in which the pool's lock may be held for ever.
  void abandon() { blocks_.clear(); }

 private:
  scratch_pool& pool_;
  /// Each is larger than the one before, which a kernel may still be using.
  std::vector<scratch_pool::block> blocks_;
};

}  // namespace cohort::runtime
