// Root barriers: counts the work-groups that arrive, and sees when one never will.
#include <thread>

#include "backends/cpu/worker/scheduler.hpp"
#include "runtime/kernel_text.hpp"
#include "support/text.hpp"

namespace cohort::cpu {

void scheduler::require_root_sync(call_site site) {
  if (has_root_sync()) return;
  fail(check::rules::root_sync_missing,
       [&]() -> evidence_list { return {{{site}, runtime::root_sync_missing}}; });
}

void scheduler::announce_arrival(stop_kind kind, call_site site) {
  if (group_->is_between_arrive_and_wait != (kind == stop_kind::root_wait)) {
    fail(check::rules::split_barrier_order, [&]() -> evidence_list {
      return {{{site},
               kind == stop_kind::root_wait ? "it waits, but has not arrived"
                                            : "it arrives again, but has not waited"}};
    });
  }
  group_->root_site = site;
  group_->is_between_arrive_and_wait = kind == stop_kind::root_arrive;
  if (kind == stop_kind::root_wait) return;
  ++group_->root_arrivals;
  if (group_->monitor) group_->monitor->arrive_at_root(group_->root_arrivals);
  if (spins_) spins_->note_progress();
  ++launch_->root_arrivals;
}

void scheduler::announce_departure() {
  const std::uint64_t departure = std::uint64_t{group_->root_arrivals} << 32 | group_->linear_id;
  std::uint64_t first = launch_->first_departure;
  while (departure < first && !launch_->first_departure.compare_exchange_weak(first, departure)) {
  }
}

bool scheduler::may_pass_root(resident_group& group) {
  const bool only_arrived = group.is_between_arrive_and_wait;
  if (only_arrived || launch_->root_arrivals >= group.root_arrivals * launch_->plan.group_count()) {
    idle_turns_ = 0;
    if (group.monitor && !only_arrived) group.monitor->pass_root(group.root_arrivals);
    return true;
  }
  note_idle_turn();
  const std::uint64_t departure = launch_->first_departure;
  if (departure >> 32 >= group.root_arrivals) return false;
  fail(check::rules::left_root_barrier, [&]() -> evidence_list {
    return {{{group.root_site},
             text("work-group ", group.linear_id, " waits at root barrier number ", group.root_arrivals)},
            {{}, text("work-group ", departure & UINT32_MAX, " returned without reaching it")}};
  });
}

/// What this thread waits for may need its core.
void scheduler::note_idle_turn() {
  if (++idle_turns_ % 64 != 0 || dice_) return;
  if (spins_) spins_->note_idle();
  std::this_thread::yield();
}

}  // namespace cohort::cpu
