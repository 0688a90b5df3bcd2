// The schedule of COHORT_SEED. One thread runs the launch, with several work-groups resident. Every work-item
// counts as runnable from the start, and dice choose among them each time that one stops.
#include <cohort/target/common/bits.hpp>

#include "backends/cpu/worker/scheduler.hpp"

namespace cohort::cpu {

void work_group::make_all_runnable() {
  started_ = size_;
  release();
  for (sub_group& each : sub_groups_) each.unstarted = each.live;
}

std::optional<std::uint32_t> work_group::runnable_sub_group(std::uint32_t preferred, dice& rolls) {
  const auto can_run = [this](std::uint32_t index) {
    sub_group& own = sub_groups_[index];
    if (own.runnable == 0 && own.converging != 0 && own.yielded == 0) release_earliest_site(index);
    return own.runnable != 0;
  };
  if (preferred < size_ && can_run(preferred >> shift_)) return preferred >> shift_;
  while (!listed_.empty()) {
    const std::uint32_t place = rolls.below(listed_.size());
    const std::uint32_t index = listed_[place];
    if (can_run(index)) return index;
    sub_groups_[index].is_listed = false;
    listed_[place] = listed_.back();
    listed_.pop_back();
  }
  return std::nullopt;
}

next_step work_group::take_any(std::uint32_t index, dice& rolls) {
  sub_group& own = sub_groups_[index];
  lane_mask left = own.runnable;
  for (std::uint32_t skipped = rolls.below(target::count_bits(left)); skipped != 0; --skipped)
    left &= left - 1;
  const std::uint32_t lane = target::lowest_bit(left);
  const bool is_new = (own.unstarted & bit_of(lane)) != 0;
  own.runnable &= ~bit_of(lane);
  own.unstarted &= ~bit_of(lane);
  return {is_new ? next_step::start : next_step::resume, index << shift_ | lane};
}

next_step scheduler::take_at_random(std::uint32_t sub_group) {
  if (dice_->migrates()) group_->simulated_core = dice_->core();
  target::worker.simulated_core = group_->simulated_core;
  target::worker.atomics_until_yield = dice_->atomics_until_yield();
  return group_->waits.take_any(sub_group, *dice_);
}

next_step scheduler::first_at_random() {
  return take_at_random(group_->waits.runnable_sub_group(UINT32_MAX, *dice_).value_or(0));
}

next_step scheduler::find_at_random() {
  const std::optional<std::uint32_t> sub_group =
      group_->waits.runnable_sub_group(dice_->leaves_sub_group() ? UINT32_MAX : current_item(), *dice_);
  if (!sub_group) {
    note_stall();
  } else if (!dice_->leaves_work_group()) {
    return take_at_random(*sub_group);
  }
  group_ = &resident_[dice_->below(resident_.size())];
  return find_in_other_group();
}

}  // namespace cohort::cpu
