// A root reduction that takes no more barriers than the root barrier does. Between its two work-group
// barriers, the first sub-group folds the group's parts, publishes the total, waits, and folds all totals.
#pragma once

#include <cohort/collectives/root_slots.hpp>

namespace cohort::detail {

template <class T>
concept has_root_steps = requires { target::root_steps<T>::has_teams(); };

/// The slots of the coming barrier.
template <class T>
struct total_slots {
  using steps = target::root_steps<T>;
  std::uint32_t bank = root_bank();

  T* of_groups() const { return as_slots<T>(steps::group_totals(bank)); }
  T* of_teams() const { return as_slots<T>(steps::team_totals(bank)); }
  T& of_own_group() const { return of_groups()[steps::group()]; }
  T& of_own_team() const { return of_teams()[steps::team().id]; }
  slot_list<T> within_team() const { return {of_groups() + steps::team().first_group, steps::team().size}; }
  slot_list<T> of_all() const { return {steps::has_teams() ? of_teams() : of_groups(), steps::totals()}; }
};

/// The first sub-group calls. The lane that `holds` the group's total publishes it.
template <class T, class Op>
void exchange_as_sub_group(std::uint32_t lane, bool holds, const T& total, Op op, T& result) {
  const total_slots<T> slots;
  if (holds) copy_value(slots.of_own_group(), total);
  using share = slot_share<T, Op>;
  share own{};
  const auto finish_team = [&] {
    fold_together<5>(share::of_lane(lane, slots.within_team()), op, slots.of_own_team());
  };
  target::root_steps<T>::meet_as_sub_group(
      lane, finish_team, [&] { own = share::of_lane(lane, slots.of_all()).computed_here(); });
  // At most ten registers: more would keep a kernel from filling a GPU.
  fold_together<sizeof(T) <= 4 ? 9 : 5>(own, op, result);
}

template <class T, class Op>
void exchange_alone(const T& total, Op op, T* room, T& result) {
  const total_slots<T> slots;
  copy_value(slots.of_own_group(), total);
  target::root_steps<T>::meet_alone([&] { fold_alone(slots.within_team(), op, room, slots.of_own_team()); });
  fold_alone(slots.of_all(), op, room, result);
}

template <class T, class Op>
T reduce_within_barrier(work_group_team team, const T& value, Op op) {
  fold_scratch<T>& scratch = target::work_group_scratch<fold_scratch<T>>();
  T& result = scratch.running[0];
  reduction_in_parts<T, Op> reduction(team, op);
  reduction.leave_parts(value);
  barrier(team);
  const bool is_whole = (target::proved::all_come() || target::root_items_left() == team.size) &&
                        (target::proved::none_short() || team.size >= target::sub_group_width());
  if (team.rank < target::sub_group_width()) {
    const T total = reduction.fold_parts();  // Before the test, which then takes no time.
    if (is_whole) [[likely]]
      exchange_as_sub_group(team.rank, reduction.gets_total(), total, op, result);
  }
  if (!is_whole) [[unlikely]] {
    const T total = fold_in_turn<wanted::total>(team, value, op).total;
    barrier(team);  // All have read the scratch.
    if (target::root_steps<T>::is_chosen()) exchange_alone(total, op, scratch.total, result);
  }
  barrier(team);
  return result;
}

}  // namespace cohort::detail
