// What the race detector keeps for one launch.
#pragma once

#include <array>
#include <unordered_map>

#include "backends/cpu/check/races/call_tree.hpp"
#include "backends/cpu/check/races/shadow.hpp"
#include "backends/cpu/check/races/vector_clock.hpp"

namespace cohort::check {

/// Too large to make anew for every launch.
struct workspace {
  shadow memory;
  call_tree places;
};

class launch_state final : public race_detector {
 public:
  launch_state(const runtime::launch_plan& launch, std::span<const std::byte> entry, findings& list,
               launch_memory* checked);
  ~launch_state() override;

  void join(stack_finder find_stack) override;
  void leave() override;
  std::unique_ptr<group_races> make_group() override;
  void finish(bool was_screened) override;
  void undo() override;

  /// An atomic operation holds the lock from before it acts until all that it releases is here.
  struct alignas(64) atomic_shard {
    std::mutex mutex;
    std::unordered_map<std::uintptr_t, vector_clock> released;  ///< To the whole device, by address.
  };
  atomic_shard& shard_of(std::uintptr_t address) { return shards_[address / 4 % shards_.size()]; }

  /// The time of a work-group as it arrived at a root barrier. It stays while any other may be at most two
  /// barriers on.
  std::atomic<std::uint32_t>& arrival(std::uint32_t barrier, std::size_t group);
  /// What the work-groups knew as they arrived at the first half of a root barrier.
  void share_at_root(const vector_clock& known);
  vector_clock shared_at_root();

  bool share_cluster(std::size_t group, std::size_t other) const;
  /// Whose accesses those of an asynchronous copy are, until it lands: nobody is ordered after them.
  std::size_t copying_group() const { return plan.group_count(); }

  const runtime::launch_plan& plan;
  findings& found;
  const cell_layout layout;
  launch_memory* const memory;  ///< Null without --check.
  std::unique_ptr<workspace> space;
  /// In a cluster, a work-group counts as writing all its local memory as it starts and as it ends, from
  /// these places. No code has such addresses.
  static constexpr std::uintptr_t start_code = 1;
  static constexpr std::uintptr_t end_code = 2;
  bool is_from(std::uintptr_t code, cell made) const {
    return space->places.find(kernel_call_chain, code) == cell_layout::place_of(made);
  }

 private:
  std::span<const std::byte> entry_;
  std::array<atomic_shard, 32> shards_;
  std::atomic<bool> is_instrumented_ = false;  ///< Its kernel was built with --check.
  std::once_flag has_arrivals_;
  std::vector<std::atomic<std::uint32_t>> arrivals_;
  std::mutex root_mutex_;
  vector_clock at_root_;
};

void hand_over_accesses(launch_state& ended);

}  // namespace cohort::check
