// What a worker holds for a work-group from its start to its end, whichever way it runs.
//
// One of these serves work-group after work-group. That is inline, since one of a cheap kernel takes only
// tens of nanoseconds.
#pragma once

#include <algorithm>
#include <vector>

#include "backends/cpu/launch/aligned_block.hpp"
#include "backends/cpu/launch/kernel_run.hpp"
#include "backends/cpu/launch/running.hpp"
#include "backends/cpu/launch/timeline_stamps.hpp"

namespace cohort::cpu {

/// How far a work-group has got through the launch's root barriers.
struct root_progress {
  std::uint32_t arrivals = 0;
  bool is_between_arrive_and_wait = false;
  target::call_site site;  ///< Of the latest.
};

struct resident_group {
  std::size_t linear_id = 0;
  std::uint32_t size = 0;  ///< The last work-group of a plain range may be short.
  bool has_ended = true;
  root_progress root;
  timeline_stamps stamps;
  check::group_monitor* monitor = nullptr;  ///< Null unless the run is checked.

  /// Once for each launch. `place` counts the worker's resident groups.
  void set_up(const kernel_run& launch, std::size_t place) {
    const runtime::launch_plan& plan = launch.plan;
    has_ended = true;
    monitor = nullptr;
    first_slot_ =
        place == 0 ? 0
                   : static_cast<std::uint32_t>(place * ((plan.group_size() - 1) / plan.sub_group_size + 1));
    if (scratch_.size() > most_kept_blocks) scratch_.clear();
    local_memory_ = local_block_.at_least(launch.local_memory_bytes, target::max_local_alignment);
  }

  /// Becomes the work-group `id`, of which nothing has run.
  void admit(const kernel_run& launch, std::size_t id) {
    const std::size_t full = launch.plan.group_size();
    linear_id = id;
    size = static_cast<std::uint32_t>(std::min(full, launch.plan.work_items - id * full));
    has_ended = false;
    stamps = {launch.plan.info.timeline, id};
    root.arrivals = 0;
    root.is_between_arrive_and_wait = false;
  }

  /// Its work-items run next on this thread.
  void enter(const kernel_run& launch) {
    using target::worker;
    running.group = this;
    if (linear_id < launch.plan.groups[0]) {
      worker.group_id[0] = linear_id;
      worker.group_id[1] = worker.group_id[2] = 0;
    } else {
      std::ranges::copy(target::delinearize(linear_id, launch.plan.groups).axes, worker.group_id);
    }
    worker.group_size = size;
    worker.first_slot = first_slot_;
    worker.local_memory = local_memory_;
  }

  /// In place of its own, once it has been entered.
  void use_local_memory(std::byte* start) { target::worker.local_memory = local_memory_ = start; }

  /// All its work-items have returned.
  void end() {
    has_ended = true;
    stamps.stamp_last_end();
  }

  /// Uninitialised memory, the same for each call with `key`.
  std::byte* scratch(const void* key, std::size_t bytes, std::size_t alignment) {
    auto found = std::ranges::find(scratch_, key, &scratch_block::key);
    if (found == scratch_.end()) found = scratch_.insert(found, {key, {}});
    return found->memory.at_least(bytes, alignment);
  }

 private:
  /// From earlier launches. Each makes the search longer.
  static constexpr std::size_t most_kept_blocks = 16;

  struct scratch_block {
    const void* key;
    aligned_block memory;
  };

  std::uint32_t first_slot_ = 0;
  std::byte* local_memory_ = nullptr;
  aligned_block local_block_;
  std::vector<scratch_block> scratch_;
};

/// A worker's resident groups. `Group` adds what one way of running them needs.
template <class Group>
class resident_groups {
 public:
  /// All have ended, until they are admitted.
  void set_up(const kernel_run& launch, std::size_t count) {
    groups_.resize(count);
    std::size_t place = 0;
    for (Group& each : groups_) each.set_up(launch, place++);
  }
  /// Between launches a worker keeps the memory of a few.
  void trim() {
    if (groups_.size() > 16) groups_ = std::vector<Group>();
  }

  std::size_t size() const { return groups_.size(); }
  Group* begin() { return groups_.data(); }
  Group* end() { return groups_.data() + groups_.size(); }
  Group& operator[](std::size_t place) { return groups_[place]; }

 private:
  std::vector<Group> groups_;
};

}  // namespace cohort::cpu
