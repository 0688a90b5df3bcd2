// Which accesses of a launch happen before the next one of each work-item of one work-group.
//
// The group has one clock, which stamps its accesses and ticks at every synchronisation. A barrier then takes
// one number to record: everything before that time. Only atomics need a clock with an entry for others.
#pragma once

#include <unordered_set>

#include "backends/cpu/check/memory/local_frame.hpp"
#include "backends/cpu/check/races/copies_in_flight.hpp"
#include "backends/cpu/check/races/thread_view.hpp"

namespace cohort::check {

using target::memory_scope;

class group_order final : public group_races {
 public:
  explicit group_order(launch_state& launch);

  const local_layout* own_local_memory() const override { return frame_ ? &frame_->layout() : nullptr; }
  address_range place_variable(const void* key, address_range usual) override {
    return frame_ ? frame_->variable(key, usual.bytes) : usual;
  }
  void begin(std::size_t linear_id, address_range local_memory, group_races& first_of_cluster) override;
  void enter() override;
  void adopt(address_range memory) override;
  void lanes_met(std::uint32_t sub_group, target::lane_mask lanes) override;
  void all_met() override;
  void arrive_at_work_group() override { at_own_barrier_ = knowledge_of_all(); }
  void pass_work_group() override;
  void end_in_cluster() override;
  void arrive_at_cluster(std::uint32_t barrier) override;
  void pass_cluster(std::uint32_t barrier) override;
  void arrive_at_root(std::uint32_t barrier) override;
  void pass_root(std::uint32_t barrier) override;

  /// For an access that barrier_order has not settled.
  bool is_before(cell earlier, std::uint32_t item) const;

  // The caller holds the lock of the address's shard.
  void read_atomically(std::uint32_t item, std::uintptr_t address, memory_scope scope, bool acquires);
  void write_atomically(std::uint32_t item, std::uintptr_t address, memory_scope scope, bool releases);
  void fence(std::uint32_t item, memory_scope scope, bool acquires, bool releases);

  std::size_t linear_id() const { return linear_id_; }
  address_range local_memory() const { return local_memory_; }
  /// Whether a race between these two places is new to this work-group.
  bool is_new_race(std::uint32_t place, std::uint32_t other) {
    return reported_.insert(place << 16 | other).second;
  }

  copies_in_flight copies;

 private:
  /// What is released at one scope reaches only those within it: a sub-group, a work-group, a cluster or the
  /// device.
  static constexpr std::size_t reaches = 4;
  static constexpr std::size_t cluster_reach = 2;

  /// The first work-group of a cluster keeps this for all.
  struct cluster_clocks {
    vector_clock at_barrier[2];  ///< No work-group is two barriers ahead of another.
    std::unordered_map<std::uintptr_t, vector_clock> released;
  };

  struct item_clocks {
    vector_clock known;                  ///< Beyond what its whole work-group knows.
    vector_clock seen[reaches];          ///< Through relaxed reads, for a later acquire fence.
    vector_clock fenced[reaches];        ///< At its last release fence, for later relaxed writes.
    vector_clock last_read[2][reaches];  ///< By a relaxed read, and by an acquiring one.
  };

  struct sub_group_clocks {
    std::uint32_t last_meeting = 0;  ///< Of all its lanes.
    /// For meetings of fewer: row i has the time of each lane that lane i has caught up with.
    std::vector<std::uint32_t> lanes;
  };

  std::uint32_t tick();
  item_clocks& clocks_of(std::uint32_t item);
  void acquire(std::uint32_t item, const vector_clock& released);
  vector_clock snapshot(std::uint32_t item);
  /// All that happens before the next access of any of its work-items.
  vector_clock knowledge_of_all();
  bool has_neighbours() const { return launch_.plan.cluster_size() != 1; }
  void guard_lifetime(address_range memory);
  std::size_t reach_of(std::uintptr_t address, memory_scope scope) const;
  std::pair<std::unordered_map<std::uintptr_t, vector_clock>*, std::uintptr_t> released_at(
      std::size_t reach, std::uint32_t item, std::uintptr_t address);

  launch_state& launch_;
  const std::uint32_t width_;
  std::size_t linear_id_ = 0;
  std::uint32_t size_ = 0;
  address_range local_memory_;
  std::optional<local_frame> frame_;

  std::uint32_t time_ = 0;
  std::uint32_t last_barrier_ = 0;
  std::uint32_t root_barriers_passed_ = 0;
  std::uint32_t time_of_arrival_ = 0;
  bool have_lanes_met_ = false;     ///< Since the last barrier.
  bool have_items_learnt_ = false;  ///< Likewise.
  vector_clock known_;
  std::vector<sub_group_clocks> sub_groups_;  ///< These two are empty until they are needed.
  std::vector<item_clocks> items_;
  std::unordered_map<std::uintptr_t, vector_clock> released_;  ///< Within the work-group.
  std::unordered_set<std::uint32_t> reported_;

  vector_clock at_own_barrier_;
  cluster_clocks* cluster_ = nullptr;
  cluster_clocks own_cluster_;
  std::vector<address_range> local_parts_;  ///< Only if it has neighbours.
  bool has_ended_ = false;
};

}  // namespace cohort::check
