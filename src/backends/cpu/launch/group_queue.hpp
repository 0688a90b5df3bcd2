// Which clusters of a launch fall to one worker. Without a cluster_size, each work-group is one.
#pragma once

#include <algorithm>

#include "backends/cpu/launch/kernel_run.hpp"
#include "support/assert.hpp"

namespace cohort::cpu {

/// Runs of work-groups are dealt to the workers in turn, and so to the same cores in every launch of one
/// size. A worker that has finished its own takes others'. Those of a kernel that polls start in order. And
/// under use_root_sync all must be resident at once, so each worker has a fixed share.
class group_queue {
 public:
  group_queue(kernel_run& launch, std::uint32_t worker_index)
      : launch_(launch), total_(launch.cluster_count()), owner_(worker_index % launch.claims.size()) {
    if (launch.has_root_sync()) {
      next_ = total_ * worker_index / launch.workers;
      end_ = total_ * (worker_index + 1) / launch.workers;
      COHORT_ASSERT(next_ != end_, "a launch has no more workers than clusters");
    }
  }

  /// How many are this worker's already.
  std::size_t claimed() const { return end_ - next_; }
  /// Claims more if need be. False once all are taken, or the launch has failed.
  bool has_next() { return next_ != end_ || claim(); }
  /// A linear id. has_next must have said that there is one.
  std::size_t take() { return next_++; }

 private:
  bool claim() {
    if (launch_.has_root_sync() || launch_.has_failed) return false;
    // Short runs balance the load; long ones keep the counter and the memory of a cheap kernel apart.
    const std::size_t run = std::clamp<std::size_t>(total_ / (std::size_t{32} * launch_.workers), 1, 256);
    const std::size_t owners = launch_.claims.size();
    for (; owners_seen_ < owners; ++owners_seen_, owner_ = (owner_ + 1) % owners) {
      std::atomic<std::size_t>& claimed = launch_.claims[owner_].runs;
      const auto start_of = [&](std::size_t turn) { return (turn * owners + owner_) * run; };
      if (start_of(claimed.load(std::memory_order_relaxed)) >= total_) continue;
      next_ = std::min(total_, start_of(claimed.fetch_add(1, std::memory_order_relaxed)));
      end_ = std::min(total_, next_ + run);
      if (next_ != end_) return true;
    }
    return false;
  }

  kernel_run& launch_;
  const std::size_t total_;
  std::size_t owner_;  ///< Of the runs that it takes.
  std::size_t owners_seen_ = 0;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
};

}  // namespace cohort::cpu
