// Collectives of a whole launch. Each takes one root barrier, and gives the same bits run after run: every
// work-group leaves its total in its own slot, and then folds the slots in a fixed order.
#pragma once

#include <cohort/collectives/partial_folds.hpp>
#include <cohort/collectives/root_reduction.hpp>
#include <cohort/target/root_barrier.hpp>

namespace cohort::detail {

template <int Dimensions>
struct root_team {
  work_group_team work_group;
  std::size_t rank;
};

template <int Dimensions>
void barrier(root_team<Dimensions>) {
  target::root_barrier();
}

template <int Dimensions>
void order_memory(root_team<Dimensions>) {}

/// It must follow a work-group collective.
inline share share_of_present(work_group_team team) { return share_among(team, target::root_items_left()); }

/// Publishes this group's total, and waits until all have.
template <class T>
const T* gather_totals(bool speaks, const T& total) {
  T* const slots = root_slots<T>();
  if (speaks) copy_value(slots[target::group_linear_id()], total);
  target::root_barrier();
  return slots;
}

template <int Dimensions, class T>
T broadcast(root_team<Dimensions> team, const T& value, std::size_t rank) {
  T* const slot = root_slots<T>();
  if (team.rank == rank) copy_value(*slot, value);
  barrier(team);
  return *slot;
}

template <int Dimensions, class T, class Op>
T reduce(root_team<Dimensions> team, const T& value, Op op) {
  if constexpr (has_root_steps<T>) {
    return reduce_within_barrier(team.work_group, value, op);
  } else {
    const T of_group = reduce(team.work_group, value, op);
    const share own = share_of_present(team.work_group);
    const T* const totals = gather_totals(own.rank == 0, of_group);
    // One work-item folds them all, so that the order does not depend on how many have returned.
    const std::size_t count = target::work_group_count();
    return reduce_range<T>(team.work_group, share{own.rank == 0 ? 0 : count, 1}, totals, count, op);
  }
}

template <int Dimensions>
bool any(root_team<Dimensions> team, bool vote) {
  return reduce(team, std::uint32_t{vote}, std::bit_or<>{}) != 0;
}

template <int Dimensions, class T, class Op>
prefix<T> exclusive_scan(root_team<Dimensions> team, const T& value, Op op) {
  static_assert(Dimensions == 1,
                "a root-group scan needs a one-dimensional nd_range, whose groups are runs of ranks");
  const prefix<T> in_group = exclusive_scan(team.work_group, value, op);
  const share own = share_of_present(team.work_group);
  const T through = in_group.first ? value : combine(op, in_group.value, value);
  const T* const totals = gather_totals(own.rank == own.size - 1, through);
  if (target::group_linear_id() == 0) return in_group;
  const T before = reduce_range<T>(team.work_group, own, totals, target::group_linear_id(), op);
  return {in_group.first ? before : combine(op, before, in_group.value), false};
}

template <int Dimensions, class T, class Op>
T inclusive_scan(root_team<Dimensions> team, const T& value, Op op) {
  const prefix<T> earlier = exclusive_scan(team, value, op);
  return earlier.first ? value : combine(op, earlier.value, value);
}

}  // namespace cohort::detail
