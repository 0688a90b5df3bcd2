// Collectives of a cluster. Each work-group sends its total to all, and each then folds those in rank order.
#pragma once

#include <cohort/collectives/partial_folds.hpp>
#include <cohort/target/cluster.hpp>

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
  using mailbox = target::mailbox<T>;
  const share own = share_among(
      team, target::proved::all_come() ? (barrier(team), team.size) : target::work_group_roll_call());
  const bool speaks = own.rank + 1 == own.size;
  if (speaks) mailbox::open();
  mailbox::announce();
  mailbox::await_others();
  COHORT_DO_NOT_UNROLL
  for (std::uint32_t rank = 0; speaks && rank < target::groups_in_cluster(); ++rank)
    mailbox::send(rank, total);
  return mailbox::receive();
}

/// Folds the first `count`, which is not zero. Small ones are loaded eight at once, needed or not.
template <class T, class Op>
COHORT_COLLECTIVE T fold_totals(const target::mail_slot<T>* slots, std::uint32_t count, Op& op) {
  constexpr std::uint32_t at_once = sizeof(T) <= 8 ? 8 : 1;
  struct batch {
    target::mail_slot<T> slots[at_once];
  };
  const batch first = *reinterpret_cast<const batch*>(slots);
  T total = first.slots[0].value;
  for (std::uint32_t rank = 1; rank < at_once; ++rank) {
    if (rank < count) copy_value(total, combine(op, total, first.slots[rank].value));
  }
  COHORT_DO_NOT_UNROLL
  for (std::uint32_t rank = at_once; rank < count; ++rank)
    copy_value(total, combine(op, total, slots[rank].value));
  return total;
}

/// The mailboxes open while the first sub-group folds the work-group's parts.
template <class T, class Op>
COHORT_COLLECTIVE const target::mail_slot<T>* exchange_reductions(work_group_team team, const T& value,
                                                                  Op op) {
  if constexpr (has_native_work_group<T>) {
    return exchange_totals(team, reduce(team, value, op));
  } else {
    using mailbox = target::mailbox<T>;
    reduction_in_parts<T, Op> reduction(team, op);
    reduction.leave_parts(value);
    if (!meet_in_full(team)) [[unlikely]]
      return exchange_totals(team, fold_in_turn<wanted::total>(team, value, op).total);
    if (team.rank + 1 == team.size) mailbox::open();
    mailbox::announce();
    const bool folds = team.rank < target::sub_group_width();
    T total = value;
    if (folds)
      copy_value(total, shuffle<shuffle_mode::index>(whole_sub_group{}, reduction.fold_parts(),
                                                     reduction.last_part()));
    mailbox::await_others();
    COHORT_DO_NOT_UNROLL
    for (std::uint32_t rank = team.rank; folds && rank < target::groups_in_cluster();
         rank += team.sub_group_size())
      mailbox::send(rank, total);
    return mailbox::receive();
  }
}

COHORT_PRIMITIVE bool is_alone_in_cluster() { return target::groups_in_cluster() == 1; }

template <int Dimensions, class T, class Op>
COHORT_COLLECTIVE T reduce(cluster_team<Dimensions> team, const T& value, Op op) {
  if (is_alone_in_cluster()) return reduce(team.work_group, value, op);
  const T own = is_commutative<Op, T> ? value : into_runs(team, value);
  return fold_totals(exchange_reductions(team.work_group, own, op), target::groups_in_cluster(), op);
}

template <int Dimensions>
COHORT_COLLECTIVE bool any(cluster_team<Dimensions> team, bool vote) {
  return reduce(team, std::uint32_t{vote}, std::bit_or<>{}) != 0;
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
    const T before = fold_totals(totals, target::rank_in_cluster(), op);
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
