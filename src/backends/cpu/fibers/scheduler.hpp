// Chooses which of a worker's work-items runs next. It switches no fibers: the dispatcher does that.
//
// A work-group runs for as long as any of its work-items can. Then it has ended and makes room for the next,
// or is deadlocked, or waits for other groups, in which case the resident groups take turns.
#pragma once

#include <optional>

#include "backends/cpu/fibers/fiber_group.hpp"
#include "backends/cpu/fibers/seeded_schedule.hpp"
#include "backends/cpu/fibers/supervisor.hpp"
#include "backends/cpu/launch/backoff.hpp"
#include "backends/cpu/launch/group_queue.hpp"
#include "backends/cpu/launch/wide_barriers.hpp"

namespace cohort::cpu {

/// One for each worker and launch. When a fiber asks for a step and the worker has none left, the call does
/// not come back: it returns to the thread.
class scheduler {
 public:
  /// `checks` is null unless the run is checked.
  scheduler(kernel_run& launch, std::uint32_t worker_index, resident_groups<fiber_group>& groups,
            supervisor* checks);

  /// Admits the first work-groups. The action is `none` if other workers have taken them all.
  next_step first_step();

  /// That of the latest step.
  fiber_group& group() const { return *group_; }
  bool is_seeded() const { return seeded_.has_value(); }

  /// For when the running work-item has stopped or returned, and its group's waits have been told.
  next_step next() {
    if (seeded_) [[unlikely]]
      return next_at_random(*seeded_);
    const next_step step = group_->waits.next_after(current_item());
    return step.action != next_step::none ? step : next_beyond_group();
  }
  /// The same, if the waits have no step and the run has no seed.
  next_step next_beyond_group();

  /// Ends the group, whose work-items have all returned. Returns whether another has taken its place, with
  /// none started.
  bool replace_group() {
    group_->end();
    barriers_.depart(*group_);
    if (group_->neighbours.size() != 1) [[unlikely]] {
      leave_cluster();
      return false;
    }
    if (!queue_.has_next()) {
      if (--unfinished_ == 0) return_to_thread();
      return false;
    }
    admit(*group_, take_cluster());
    enter(*group_);
    return true;
  }
  /// Tries the resident groups in turn, ending with the current one, until one can run.
  next_step take_turns();

 private:
  std::size_t take_cluster() { return seeded_ ? seeded_->group_at(queue_.take()) : queue_.take(); }
  void admit(fiber_group& group, std::size_t linear_id) {
    group.admit(launch_, linear_id);
    group.is_tracked = group.has_begun = false;
  }

  void enter(fiber_group& group) {
    group_ = &group;
    group.enter(launch_);
    if (is_checked_or_seeded_) [[unlikely]]
      enter_checked_or_seeded(group);
  }

  void admit_cluster(fiber_group* first);
  void leave_cluster();
  void enter_checked_or_seeded(fiber_group& group);
  void handle_stall();
  [[gnu::noinline]] void pass_divergent_shuffles();
  bool try_resume(fiber_group& group);
  void note_idle_turn();
  next_step next_at_random(seeded_schedule& random);

  kernel_run& launch_;
  resident_groups<fiber_group>& groups_;
  fiber_group* group_ = nullptr;
  std::size_t unfinished_ = 0;  ///< Of the resident groups.
  group_queue queue_;
  wide_barriers barriers_;
  backoff backoff_;
  supervisor* const checks_;
  std::optional<seeded_schedule> seeded_;
  const bool is_checked_or_seeded_;
};

}  // namespace cohort::cpu
