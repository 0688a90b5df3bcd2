#include "backends/cpu/fibers/scheduler.hpp"

#include <utility>

#include "backends/cpu/launch/faults.hpp"
#include "support/assert.hpp"

namespace cohort::cpu {

scheduler::scheduler(kernel_run& launch, std::uint32_t worker_index, resident_groups<fiber_group>& groups,
                     supervisor* checks)
    : launch_(launch),
      groups_(groups),
      queue_(launch, worker_index),
      barriers_(launch),
      checks_(checks),
      is_checked_or_seeded_(checks != nullptr || launch.seed) {
  if (!launch.seed) return;
  COHORT_ASSERT(launch.workers == 1, "a seed can replay only one thread");
  seeded_.emplace(*launch.seed, launch.cluster_count());
}

next_step scheduler::first_step() {
  const std::size_t clusters = launch_.has_root_sync() ? queue_.claimed()
                               : seeded_               ? seeded_->choose_resident_count()
                                                       : 1;
  const std::size_t cluster_size = launch_.plan.cluster_size();
  groups_.set_up(launch_, clusters * cluster_size);
  for (fiber_group* first = groups_.begin(); first != groups_.end() && queue_.has_next();
       first += cluster_size)
    admit_cluster(first);
  if (unfinished_ == 0) return {next_step::none, 0};
  if (!seeded_ && unfinished_ > 1) enter(groups_[0]);
  return seeded_ ? seeded_->first_step(*group_) : next_step{next_step::start, 0};
}

/// Each is entered once, so that it has its local memory before a neighbour asks for that.
void scheduler::admit_cluster(fiber_group* first) {
  const std::size_t cluster = take_cluster();
  for (std::size_t rank = 0; rank < first->neighbours.size(); ++rank) {
    admit(first[rank], launch_.group_in(cluster, rank));
    enter(first[rank]);
    ++unfinished_;
  }
}

/// The last of a cluster to end makes room for the next cluster.
void scheduler::leave_cluster() {
  if (checks_ != nullptr) group_->monitor->end_in_cluster();
  --unfinished_;
  if (group_->has_cluster_ended() && queue_.has_next())
    admit_cluster(static_cast<fiber_group*>(group_->neighbours.front()));
  if (unfinished_ == 0) return_to_thread();
}

void scheduler::enter_checked_or_seeded(fiber_group& group) {
  if (!std::exchange(group.has_begun, true)) {
    if (checks_ != nullptr) checks_->begin(group);
    if (seeded_) seeded_->begin(group);
  }
  if (checks_ != nullptr) group.monitor->enter();
}

next_step scheduler::next_beyond_group() {
  handle_stall();
  return take_turns();
}

/// No work-item of the running group can go on. If that is only because some have yielded, it keeps its
/// place.
inline void scheduler::handle_stall() {
  const group_waits& waits = group_->waits;
  if (waits.is_finished()) {
    replace_group();
  } else if (waits.is_held()) {
    barriers_.reach(*group_, waits.held_for(), waits.meeting_site());
    if (checks_ != nullptr && waits.held_for() != stop_kind::root_wait) checks_->note_progress();
  } else if (waits.has_divergent_shuffle()) {
    pass_divergent_shuffles();
  } else if (waits.is_deadlocked()) {
    fail_launch(waits.has_rival_meetings() ? check::rules::mismatched_deadlock : check::rules::deadlock,
                *group_, [this] { return group_->describe_waits(); });
  }
}

void scheduler::pass_divergent_shuffles() {
  if (check::group_monitor* const monitor = group_->monitor; checks_ != nullptr && !monitor->has_fault()) {
    check::finding found{&check::rules::divergent_shuffle, 0, group_->describe_waits()};
    group_->waits.compare_shuffle_sites();  // Its finding would say more, and only the first is kept.
    monitor->record(std::move(found));
  }
  group_->waits.complete_divergent_shuffles();
  backoff_.note_progress();
}

next_step scheduler::take_turns() {
  COHORT_ASSERT(unfinished_ != 0, "a worker whose groups have all ended has left its fibers");
  for (fiber_group* next = group_;;) {
    if (++next == groups_.end()) {
      if (launch_.has_failed) return_to_thread();
      next = groups_.begin();
    }
    if (next->has_ended || (next->is_tracked && !try_resume(*next))) continue;
    enter(*next);
    if (seeded_) return seeded_->first_step(*next);
    if (!next->is_tracked) return {next_step::start, 0};
    const next_step step = next->waits.next_after(0);
    COHORT_ASSERT(step.action != next_step::none, "a group that is resumed has a work-item to run");
    return step;
  }
}

inline bool scheduler::try_resume(fiber_group& group) {
  if (!group.waits.is_held()) {
    note_idle_turn();  // Its work-items have yielded, so they may be spinning.
    group.waits.wake_yielded();
    return true;
  }
  if (!barriers_.may_pass(group)) {
    note_idle_turn();
    return false;
  }
  backoff_.note_progress();
  group.waits.release();
  return true;
}

inline void scheduler::note_idle_turn() {
  if (seeded_) return;  // There is no other worker.
  if (backoff_.note_idle_turn() && checks_ != nullptr) checks_->note_idle();
}

next_step scheduler::next_at_random(seeded_schedule& random) {
  const std::optional<std::uint32_t> sub_group = random.choose_sub_group(*group_);
  if (!sub_group) {
    handle_stall();
  } else if (!random.leaves_work_group()) {
    return random.choose_lane(*group_, *sub_group);
  }
  group_ = &groups_[random.choose_place(groups_.size())];
  return take_turns();
}

}  // namespace cohort::cpu
