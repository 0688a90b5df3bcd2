// What a worker holds for a work-group from its start to its end, whichever way it runs.
//
// One of these serves work-group after work-group. That is inline, since one of a cheap kernel takes only
// tens of nanoseconds.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "backends/cpu/launch/aligned_block.hpp"
#include "backends/cpu/launch/barrier_progress.hpp"
#include "backends/cpu/launch/kernel_run.hpp"
#include "backends/cpu/launch/running.hpp"
#include "backends/cpu/launch/timeline_stamps.hpp"

namespace cohort::cpu {

struct resident_group {
  std::size_t linear_id = 0;
  std::uint32_t size = 0;  ///< The last work-group of a plain range may be short.
  bool has_ended = true;
  barrier_progress root;
  barrier_progress cluster;
  barrier_progress halves;  ///< Of its own barrier.
  target::call_level held_by{};
  std::span<resident_group* const> neighbours;  ///< Its cluster, by rank, itself included.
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
    for (scratch_block& each : scratch_) each.in_use = {};
    local_memory_ = {local_block_.at_least(launch.local_memory_bytes, target::max_local_alignment),
                     launch.local_memory_bytes};
  }

  /// Becomes the work-group `id`, of which nothing has run.
  void admit(const kernel_run& launch, std::size_t id) {
    const std::size_t full = launch.plan.group_size();
    linear_id = id;
    size = static_cast<std::uint32_t>(std::min(full, launch.plan.work_items - id * full));
    has_ended = false;
    stamps = {launch.plan.info.timeline, id};
    root = cluster = halves = {};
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
    worker.local_memory = local_memory_.data();
    if (neighbours.size() == 1) return;
    for (int axis = 0; axis < 3; ++axis)
      worker.cluster.id[axis] = static_cast<std::uint32_t>(worker.group_id[axis] % worker.cluster.size[axis]);
  }

  /// In place of its own, once it has been entered.
  void use_local_memory(check::address_range other) {
    local_memory_ = other;
    target::worker.local_memory = other.data();
  }

  bool has_cluster_ended() const { return std::ranges::all_of(neighbours, &resident_group::has_ended); }

  /// All its work-items have returned.
  void end() {
    has_ended = true;
    stamps.stamp_last_end();
  }

  /// Uninitialised memory, the same for each call with `key`.
  std::byte* scratch(const void* key, std::size_t bytes, std::size_t alignment) {
    auto found = std::ranges::find(scratch_, key, &scratch_block::key);
    if (found == scratch_.end()) found = scratch_.insert(found, {key, {}, {}, 0});
    found->alignment = alignment;
    found->in_use = {found->memory.at_least(bytes, alignment), bytes};
    if (monitor != nullptr)
      found->in_use.start = reinterpret_cast<std::uintptr_t>(monitor->scratch(key, found->in_use));
    return found->in_use.data();
  }

  /// The same place in `other`. Null unless the address is in this one's local memory, or at the end of a
  /// part.
  std::byte* translate(std::uintptr_t address, resident_group& other) const {
    const auto is_in = [&](check::address_range part) { return part.holds({address, 0}) && part.start != 0; };
    if (is_in(local_memory_)) return other.local_memory_.data() + (address - local_memory_.start);
    const auto own = std::ranges::find_if(scratch_, is_in, &scratch_block::in_use);
    if (own == scratch_.end()) return nullptr;
    return other.scratch(own->key, own->in_use.bytes, own->alignment) + (address - own->in_use.start);
  }

 private:
  /// From earlier launches. Each makes the search longer.
  static constexpr std::size_t most_kept_blocks = 16;

  struct scratch_block {
    const void* key;
    aligned_block memory;
    check::address_range in_use;  ///< In this launch. Under --check it is other memory.
    std::size_t alignment;
  };

  std::uint32_t first_slot_ = 0;
  check::address_range local_memory_;
  aligned_block local_block_;
  std::vector<scratch_block> scratch_;
};

/// A worker's resident groups. `Group` adds what one way of running them needs.
template <class Group>
class resident_groups {
 public:
  /// `count` is whole clusters. All have ended, until they are admitted.
  void set_up(const kernel_run& launch, std::size_t count) {
    groups_.resize(count);
    members_.resize(count);
    const std::size_t cluster_size = launch.plan.cluster_size();
    for (std::size_t place = 0; place < count; ++place) {
      members_[place] = &groups_[place];
      groups_[place].set_up(launch, place);
      groups_[place].neighbours = std::span(members_).subspan(place - place % cluster_size, cluster_size);
    }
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
  std::vector<resident_group*> members_;
};

}  // namespace cohort::cpu
