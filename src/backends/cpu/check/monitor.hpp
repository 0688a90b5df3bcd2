// The checker's view of a launch and of each resident work-group. Only a checked run has these.
#pragma once

#include <mutex>

#include "backends/cpu/check/call_log.hpp"
#include "backends/cpu/check/race_detector.hpp"
#include "backends/cpu/check/spin_watch.hpp"

namespace cohort::check {

/// Compares the calls that work-groups make for each barrier of the root, or of a cluster.
class barrier_calls {
 public:
  std::optional<finding> note(std::uint32_t barrier, std::size_t work_group, const full_call& made);

 private:
  struct first_arrival {
    std::uint32_t barrier = 0;
    std::size_t work_group;
    full_call made;
  };
  first_arrival firsts_[2]{};  ///< No work-group is two barriers ahead of another.
};

class launch_monitor {
 public:
  launch_monitor(const runtime::launch_plan& plan, std::span<const std::byte> entry, findings& found,
                 std::uint32_t workers, bool needs_every_worker, launch_memory* memory);

  void note_root_call(std::uint32_t barrier, std::size_t work_group, const full_call& made);

  const runtime::launch_plan& plan;
  findings& found;
  spin_board spins;
  const std::unique_ptr<race_detector> races;

 private:
  std::mutex mutex_;
  barrier_calls root_calls_;
};

class group_monitor {
 public:
  explicit group_monitor(launch_monitor& launch);

  // These two fill local memory with the conspicuous value, and return it. Under --check it is other memory.
  address_range begin(std::size_t linear_id, std::uint32_t size, address_range local_memory,
                      group_monitor& first_of_cluster);
  std::byte* scratch(const void* key, address_range memory);
  void enter();

  void lanes_met(std::uint32_t sub_group, lane_mask members, lane_mask came);
  void all_met(std::uint32_t live, target::stop_kind kind);
  /// For vector code, which declares no call.
  void pass_barrier() { races_->all_met(); }
  void arrive_at_cluster(std::uint32_t barrier);
  void pass_cluster(std::uint32_t barrier);
  void end_in_cluster();
  void arrive_at_root(std::uint32_t barrier);
  void pass_root(std::uint32_t barrier);

  void record(std::optional<finding> fault);
  bool has_fault() const { return has_fault_; }

  /// Whether any work-item has returned since the last call.
  bool has_shrunk_to(std::uint32_t live) { return std::exchange(live_when_asked_, live) != live; }

  call_log calls;

 private:
  void make_fresh(address_range local_memory);

  launch_monitor& launch_;
  const std::unique_ptr<group_races> races_;
  std::size_t linear_id_ = 0;
  std::uint32_t size_ = 0;
  std::uint32_t live_when_asked_ = 0;
  bool has_fault_ = false;
  std::optional<full_call> wide_call_;  ///< Of the root or the cluster, until its first barrier.
  group_monitor* first_of_cluster_ = this;
  barrier_calls cluster_calls_;  ///< The first of a cluster keeps them for all.
  std::vector<const std::byte*> scratch_;
};

}  // namespace cohort::check
