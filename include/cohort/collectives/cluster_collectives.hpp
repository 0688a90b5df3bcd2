// Collectives of a cluster. Each work-group sends its total to all, and each then folds those in rank order.
#pragma once

#include <cohort/collectives/partial_folds.hpp>
#include <cohort/target/mailbox.hpp>

namespace cohort::detail {

/// A work-item, by the rank of its work-group in the cluster and its own rank there.
struct cluster_member {
  std::uint32_t group;
  std::uint32_t item;
};

/// Ranks run along the rows of the whole cluster, so in several dimensions a work-group is no run of them.
template <int Dimensions>
struct cluster_team {
  work_group_team work_group;
  std::uint32_t rank;
  std::uint32_t local_size[3];  ///< Of a work-group, fastest axis first.

  COHORT_IN_KERNEL cluster_member member_at(std::uint32_t wanted) const {
    if constexpr (Dimensions == 1) return {wanted / work_group.size, wanted % work_group.size};
    const target::cluster_place cluster = target::this_cluster_place();
    cluster_member found{0, 0};
    cluster_member step{1, 1};
    for (int axis = 0; axis < Dimensions; ++axis) {
      const std::uint32_t extent = cluster.size[axis] * local_size[axis];
      found.group += wanted % extent / local_size[axis] * step.group;
      found.item += wanted % extent % local_size[axis] * step.item;
      step = {step.group * cluster.size[axis], step.item * local_size[axis]};
      wanted /= extent;
    }
    return found;
  }
};

template <int Dimensions>
COHORT_PRIMITIVE void barrier(cluster_team<Dimensions>) {
  target::cluster_barrier();
}

template <int Dimensions>
COHORT_PRIMITIVE void order_memory(cluster_team<Dimensions>) {}

/// Reads `value` of another member, a word at a time. The second barrier keeps that member from ending.
template <class T>
COHORT_IN_KERNEL T fetch_from(cluster_member source, work_group_team own, T value) {
  std::uint32_t* const shared = target::work_group_scratch<shuffle_scratch>().word;
  const auto* const theirs =
      static_cast<std::uint32_t*>(target::map_to_neighbour(shared + source.item, source.group));
  std::uint32_t words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (std::uint32_t& word : words) {
    shared[own.rank] = word;
    target::cluster_barrier();
    word = *theirs;
    target::cluster_barrier();
  }
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

template <shuffle_mode Mode, int Dimensions, class T>
COHORT_IN_KERNEL T shuffle(cluster_team<Dimensions> team, const T& value, std::uint32_t operand) {
  const std::uint32_t source = source_rank<Mode>(team.rank, operand);
  const bool is_inside = source < target::groups_in_cluster() * team.work_group.size;
  return fetch_from(team.member_at(is_inside ? source : team.rank), team.work_group, value);
}

/// Moves the members' values so that each work-group has a run of ranks.
template <int Dimensions, class T>
COHORT_COLLECTIVE T into_runs(cluster_team<Dimensions> team, const T& value) {
  if constexpr (Dimensions == 1) return value;
  const work_group_team own = team.work_group;
  return fetch_from(team.member_at(target::rank_in_cluster() * own.size + own.rank), own, value);
}

template <int Dimensions, class T>
COHORT_COLLECTIVE T out_of_runs(cluster_team<Dimensions> team, const T& value) {
  if constexpr (Dimensions == 1) return value;
  const work_group_team own = team.work_group;
  return fetch_from({team.rank / own.size, team.rank % own.size}, own, value);
}

/// Gives all work-groups the `total` of the last work-item of each that has not returned.
template <class T>
COHORT_COLLECTIVE const target::mail_slot<T>* exchange_totals(work_group_team team, const T& total) {
  const target::mailbox<T> box;
  const share own = share_among(
      team, target::proved::all_come() ? (barrier(team), team.size) : target::work_group_roll_call());
  const bool speaks = own.rank + 1 == own.size;
  if (speaks) box.open();
  box.announce();
  box.await_others();
  COHORT_DO_NOT_UNROLL
  for (std::uint32_t rank = 0; speaks && rank < target::groups_in_cluster(); ++rank) box.send(rank, total);
  return box.receive();
}

/// Folds the first `count` of `Size` slots as a tree. All are loaded, which is quicker than to ask first.
template <class T, std::uint32_t Size, std::uint32_t First = 0, class Slot, class Op>
COHORT_COLLECTIVE T fold_batch(const Slot* slots, std::uint32_t count, Op& op) {
  if constexpr (Size == 1) {
    return *reinterpret_cast<const T*>(slots + First);
  } else {
    T total = fold_batch<T, Size / 2, First>(slots, count, op);
    const T later = fold_batch<T, Size / 2, First + Size / 2>(slots, count, op);
    if (count > First + Size / 2) copy_value(total, combine(op, total, later));
    return total;
  }
}

inline constexpr std::uint32_t max_batch = 8;

/// Folds the first `count`, which is not zero, of at least max_batch. A larger batch would take too many
/// registers.
template <class T, class Slot, class Op>
COHORT_COLLECTIVE T fold_totals(const Slot* slots, std::uint32_t count, Op& op) {
  constexpr std::uint32_t batch = sizeof(Slot) <= 8 ? max_batch : 1;
  if (batch > 1 && count <= batch / 2) return fold_batch<T, (batch + 1) / 2>(slots, count, op);
  T total = fold_batch<T, batch>(slots, count, op);
  COHORT_DO_NOT_UNROLL
  for (std::uint32_t i = batch; i < count; ++i)
    copy_value(total, combine(op, total, fold_batch<T, 1>(slots + i, 1, op)));
  return total;
}

/// For each lane of the first sub-group. Loads are quicker than shuffles, while the parts are few.
template <class T, class Op>
COHORT_COLLECTIVE T total_of(reduction_in_parts<T, Op>& reduction, Op& op) {
  if (reduction.last_part() >= max_batch || target::max_sub_groups < max_batch)
    return shuffle<shuffle_mode::index>(whole_sub_group{}, reduction.fold_parts(), reduction.last_part());
  return fold_totals<T>(reduction.parts(), reduction.last_part() + 1, op);
}

template <class T, class Op>
COHORT_COLLECTIVE const target::mail_slot<T>* exchange_reductions(work_group_team team, const T& value,
                                                                  Op op) {
  if constexpr (has_native_work_group<T>) {
    return exchange_totals(team, reduce(team, value, op));
  } else {
    const target::mailbox<T> box;  // Before the branch, which would hide that all come.
    reduction_in_parts<T, Op> reduction(team, op, /*allows_short_runs=*/false);
    reduction.leave_parts(value);
    if (!meet_in_full(team)) [[unlikely]]
      return exchange_totals(team, fold_in_turn<wanted::total>(team, value, op).total);
    if (team.rank == 0) box.open();
    box.announce();
    const bool folds = team.rank < target::sub_group_width();
    T total = value;
    if (folds) {
      copy_value(total, total_of(reduction, op));
      barrier(whole_sub_group{});  // One lane's mail lets the others' parts be overwritten.
    }
    box.await_others();
    COHORT_DO_NOT_UNROLL
    for (std::uint32_t rank = team.rank; folds && rank < target::groups_in_cluster();
         rank += team.sub_group_size()) {
      box.send(rank, total);
      if (team.sub_group_size() >= target::max_cluster_size) break;  // Mostly a constant, and so no loop.
    }
    return box.receive();
  }
}

COHORT_PRIMITIVE bool is_alone_in_cluster() { return target::groups_in_cluster() == 1; }

template <int Dimensions, class T, class Op>
COHORT_COLLECTIVE T reduce(cluster_team<Dimensions> team, const T& value, Op op) {
  if (is_alone_in_cluster()) return reduce(team.work_group, value, op);
  const T own = is_commutative<Op, T> ? value : into_runs(team, value);
  return fold_totals<T>(exchange_reductions(team.work_group, own, op), target::groups_in_cluster(), op);
}

template <int Dimensions>
COHORT_COLLECTIVE bool any(cluster_team<Dimensions> team, bool vote) {
  return reduce(team, std::uint32_t{vote}, add<std::uint32_t>{}) != 0;
}

template <int Dimensions, class T>
COHORT_COLLECTIVE T broadcast(cluster_team<Dimensions> team, const T& value, std::size_t rank) {
  if (is_alone_in_cluster()) return broadcast(team.work_group, value, rank);
  const cluster_member source = team.member_at(static_cast<std::uint32_t>(rank));
  return exchange_totals(team.work_group, broadcast(team.work_group, value, source.item))[source.group].value;
}

template <int Dimensions, class T, class Op>
COHORT_COLLECTIVE prefix<T> exclusive_scan(cluster_team<Dimensions> team, const T& value, Op op) {
  if (is_alone_in_cluster()) return exclusive_scan(team.work_group, value, op);
  const T own = into_runs(team, value);
  prefix<T> earlier = exclusive_scan(team.work_group, own, op);
  const auto* const totals =
      exchange_totals(team.work_group, earlier.first ? own : combine(op, earlier.value, own));
  if (target::rank_in_cluster() != 0) {
    const T before = fold_totals<T>(totals, target::rank_in_cluster(), op);
    copy_value(earlier, prefix<T>{earlier.first ? before : combine(op, before, earlier.value), false});
  }
  return {out_of_runs(team, earlier.value), Dimensions == 1 ? earlier.first : team.rank == 0};
}

template <int Dimensions, class T, class Op>
COHORT_COLLECTIVE T inclusive_scan(cluster_team<Dimensions> team, const T& value, Op op) {
  const prefix<T> earlier = exclusive_scan(team, value, op);
  return earlier.first ? value : combine(op, earlier.value, value);
}

}  // namespace cohort::detail
