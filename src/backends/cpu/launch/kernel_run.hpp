// What the workers that run one launch share.
#pragma once

#include <atomic>
#include <exception>
#include <vector>

#include "backends/cpu/check/monitor.hpp"
#include "runtime/device.hpp"

namespace cohort::cpu {

/// A root-synchronised launch keeps all its work-items resident, within this much memory.
inline constexpr std::size_t resident_memory_budget = std::size_t{1280} << 20;
/// What a resident work-item is taken to use: its bookkeeping and the stack pages that it touches.
inline constexpr std::size_t resident_item_bytes = std::size_t{16} << 10;
/// A seeded run makes up its core ids. They are below this, whatever the machine.
inline constexpr std::uint32_t seeded_core_bound = 53;

/// What root_barrier shares between workers.
struct root_counters {
  /// Of work-groups, over all barriers so far. Adding to it releases what the work-group has written, and
  /// reading it acquires that.
  std::atomic<std::uint64_t> arrivals = 0;
  /// (barriers passed << 32 | group) of the work-group that returned soonest.
  std::atomic<std::uint64_t> first_departure = UINT64_MAX;
};

struct kernel_run {
  const runtime::kernel_record* kernel;
  const target::compiled_kernel* compiled;  ///< Null if fibers run it.
  const void* entry;
  runtime::launch_plan plan;
  std::size_t local_memory_bytes;
  std::uint32_t workers;
  std::uint32_t slot_bound;
  std::uint32_t lane_bound;
  std::optional<std::uint64_t> seed;

  check::findings found;
  std::unique_ptr<check::launch_monitor> monitor;  ///< Null unless the run is checked.

  /// For each worker, or for all as one, how many of its runs of work-groups have been claimed.
  struct alignas(64) claim_count {
    std::atomic<std::size_t> runs = 0;
  };
  std::vector<claim_count> claims;
  alignas(64) root_counters root;

  /// The first failure stops the launch.
  alignas(64) std::atomic<bool> has_failed = false;
  std::exception_ptr failure;

  /// A work-group may be waiting for an earlier one, unless `in_any_order`.
  void share_among(std::uint32_t count, bool in_any_order) {
    workers = count;
    claims = std::vector<claim_count>(in_any_order ? count : 1);
  }

  std::size_t cluster_count() const { return plan.group_count() / plan.cluster_size(); }
  /// The linear id of the work-group of that rank in a cluster.
  std::size_t group_in(std::size_t cluster, std::size_t rank) const {
    if (plan.cluster_size() == 1) return cluster;
    const auto& size = plan.cluster;
    const auto& groups = plan.groups;
    const auto outer = target::delinearize(cluster, {groups[0] / size[0], groups[1] / size[1], 0});
    const auto inner = target::delinearize(rank, size);
    const auto id = [&](int axis) { return outer.axes[axis] * size[axis] + inner.axes[axis]; };
    return (id(2) * groups[1] + id(1)) * groups[0] + id(0);
  }

  bool has_root_sync() const { return kernel->demands.root_sync; }

  void fail(std::exception_ptr error) {
    if (!has_failed.exchange(true)) failure = std::move(error);
  }
};

}  // namespace cohort::cpu
