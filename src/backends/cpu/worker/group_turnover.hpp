// How a worker takes up work-groups and ends them. Inline, since a cheap kernel's work-group takes only tens
// of nanoseconds.
#pragma once

#include <algorithm>
#include <cohort/target/location.hpp>

#include "backends/cpu/worker/scheduler.hpp"

namespace cohort::cpu {

using target::worker;

inline void scheduler::admit(resident_group& group, std::size_t linear_id) {
  if (dice_) [[unlikely]]
    linear_id = dice_->shuffled(linear_id, launch_->plan.group_count());
  const std::size_t full = launch_->plan.group_size();
  group.linear_id = linear_id;
  group.size = static_cast<std::uint32_t>(std::min(full, launch_->plan.work_items - linear_id * full));
  group.slot = static_cast<std::uint32_t>(&group - resident_.data());
  group.is_tracked = group.has_ended = group.has_begun = group.is_between_arrive_and_wait = false;
  group.root_arrivals = 0;
}

inline void scheduler::enter(resident_group& group) {
  group_ = &group;
  const runtime::launch_plan& plan = launch_->plan;
  if (group.linear_id < plan.groups[0]) {
    worker.group_id[0] = group.linear_id;
    worker.group_id[1] = worker.group_id[2] = 0;
  } else {
    std::ranges::copy(target::delinearize(group.linear_id, plan.groups).axes, worker.group_id);
  }
  worker.group_size = group.size;
  worker.first_slot =
      group.slot == 0
          ? 0
          : group.slot * static_cast<std::uint32_t>((plan.group_size() - 1) / plan.sub_group_size + 1);
  worker.local_memory = group.local_memory.at_least(launch_->local_memory_bytes, target::max_local_alignment);
  if (is_supervised_) [[unlikely]]
    supervise(group);
}

inline void scheduler::track(resident_group& group) {
  group.is_tracked = true;
  group.waits.reset(group.size, launch_->plan.sub_group_size, group.monitor.get());
  group.contexts.resize(group.size + 1);
}

inline bool scheduler::claim_groups() {
  if (launch_->has_failed) return false;
  // Short runs balance the load; long ones keep the counter and the memory of a cheap kernel apart.
  const std::size_t total = launch_->plan.group_count();
  const std::size_t run = std::clamp<std::size_t>(total / (std::size_t{32} * launch_->workers), 1, 256);
  claimed_next_ = std::min(total, launch_->next_group.fetch_add(run, std::memory_order_relaxed));
  claimed_end_ = std::min(total, claimed_next_ + run);
  return claimed_next_ != claimed_end_;
}

inline bool scheduler::begin_next_group() {
  if (has_root_sync()) return false;
  if (claimed_next_ == claimed_end_ && !claim_groups()) return false;
  admit(*group_, claimed_next_++);
  enter(*group_);
  return true;
}

inline target::group_record* scheduler::timeline_record() const {
  const target::timeline_slots& slots = launch_->plan.info.timeline;
  return group_->linear_id < slots.group_capacity ? &slots.groups[group_->linear_id] : nullptr;
}

inline void scheduler::stamp_start() {
  target::group_record* const record = timeline_record();
  if (record == nullptr || record->start != 0) return;
  record->core = target::core_id();
  record->start = target::device_clock();
}

inline void scheduler::stamp_first_end() {
  target::group_record* const record = timeline_record();
  if (record != nullptr && record->first_end_complement == 0)
    record->first_end_complement = ~target::device_clock();
}

inline void scheduler::end_group() {
  group_->has_ended = true;
  if (target::group_record* const record = timeline_record()) record->last_end = target::device_clock();
  if (has_root_sync()) announce_departure();
}

}  // namespace cohort::cpu
