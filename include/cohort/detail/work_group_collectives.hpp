// Collectives of a work-group, built from those of its sub-groups. Each takes two barriers.
#pragma once

#include <cohort/detail/lane_folds.hpp>

namespace cohort::detail {

/// It carries its own rank and size because the caller knows its dimensions and finds them more cheaply.
struct work_group_team {
  std::uint32_t rank;
  std::uint32_t size;

  COHORT_IN_KERNEL std::uint32_t sub_group() const { return rank / target::sub_group_width(); }
  COHORT_IN_KERNEL std::uint32_t sub_groups() const { return (size - 1) / target::sub_group_width() + 1; }
  COHORT_IN_KERNEL std::uint32_t sub_group_size() const {
    const std::uint32_t from_own_on = size - sub_group() * target::sub_group_width();
    return from_own_on < target::sub_group_width() ? from_own_on : target::sub_group_width();
  }
};

COHORT_IN_KERNEL inline work_group_team this_work_group_team() {
  return {target::local_linear_id(), target::work_group_size()};
}

COHORT_IN_KERNEL inline void barrier(work_group_team) { target::work_group_barrier(); }
COHORT_IN_KERNEL inline void order_memory(work_group_team) {}
COHORT_IN_KERNEL inline bool any(work_group_team, bool vote) { return target::work_group_any(vote); }

template <class T>
concept has_native_work_group = requires(T value) { target::overrides<T>::work_group_select(value, 0); };

template <class T>
struct broadcast_scratch {
  T value;
};

template <class T>
COHORT_IN_KERNEL T broadcast(work_group_team team, const T& value, std::size_t rank) {
  if constexpr (has_native_work_group<T>) {
    return target::overrides<T>::work_group_select(value, static_cast<std::uint32_t>(rank));
  } else {
    T& shared = target::work_group_scratch<broadcast_scratch<T>>().value;
    if (team.rank == static_cast<std::uint32_t>(rank)) copy_value(shared, value);
    barrier(team);
    const T result = shared;
    barrier(team);
    return result;
  }
}

struct shuffle_scratch {
  std::uint32_t word[target::max_work_group_size];
};

/// Moves a word at a time, so that a large type needs no more local memory than a small one.
template <shuffle_mode Mode, class T>
COHORT_IN_KERNEL T shuffle(work_group_team team, T value, std::uint32_t operand) {
  const std::uint32_t source = source_rank<Mode>(team.rank, operand);
  if constexpr (has_native_work_group<T>) {
    return target::overrides<T>::work_group_select(value, source);
  } else {
    auto& shared = target::work_group_scratch<shuffle_scratch>().word;
    std::uint32_t words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof(T));
    for (std::uint32_t& word : words) {
      shared[team.rank] = word;
      barrier(team);
      if (source < team.size) word = shared[source];
      barrier(team);
    }
    __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
    return value;
  }
}

/// Two arrays, so that a sub-group may start the next collective while others still read this one's results.
template <class T>
struct fold_scratch {
  T total[target::max_sub_groups];
  T running[target::max_sub_groups];
};

/// Where the folds that a work-item needs stand in `fold_scratch::running`.
template <class T>
struct sub_group_folds {
  const T* before;  ///< Of the earlier sub-groups. Not to be read if `first`.
  const T* all;
  bool first;
};

/// Folds the sub-groups' totals one at a time, and finds out on the way which sub-groups are left.
template <class T, class Op>
COHORT_IN_KERNEL sub_group_folds<T> fold_in_turn(work_group_team team, bool speaks, Op op) {
  fold_scratch<T>& scratch = target::work_group_scratch<fold_scratch<T>>();
  sub_group_folds<T> folds{scratch.running, scratch.running, true};
  bool started = false;
  const std::uint32_t count = team.sub_groups();
  COHORT_DO_NOT_UNROLL
  for (std::uint32_t turn = 0; turn < count; ++turn) {
    const bool own_turn = turn == team.sub_group();
    if (own_turn) {
      folds.before = folds.all;
      folds.first = !started;
    }
    if (own_turn && speaks) {
      const T& total = scratch.total[turn];
      copy_value(scratch.running[turn], started ? combine(op, *folds.all, total) : total);
    }
    if (any(team, own_turn)) {
      folds.all = &scratch.running[turn];
      started = true;
    }
  }
  return folds;
}

/// The highest present lane of each sub-group brings the sub-group's `total`.
template <class T, class Op>
COHORT_IN_KERNEL sub_group_folds<T> fold_sub_groups(work_group_team team, lane_mask present, const T& total,
                                                    Op op) {
  fold_scratch<T>& scratch = target::work_group_scratch<fold_scratch<T>>();
  const bool speaks = present >> target::lane_id() == 1;
  if (speaks) copy_value(scratch.total[team.sub_group()], total);
  const std::uint32_t count = team.sub_groups();
  const bool fits_one_sub_group =
      target::max_sub_groups <= target::static_sub_group_width || count <= target::sub_group_width();
  if (target::work_group_roll_call() != team.size || !fits_one_sub_group) [[unlikely]] {
    return fold_in_turn<T>(team, speaks, op);
  }
  if (team.sub_group() == 0) {
    const T running =
        scan_dense(whole_sub_group{}, scratch.total[team.rank < count ? team.rank : 0], op, count);
    copy_value(scratch.running[team.rank], running);
  }
  barrier(team);
  return {scratch.running + team.sub_group() - 1, scratch.running + count - 1, team.sub_group() == 0};
}

template <class T, class Op>
COHORT_IN_KERNEL T reduce(work_group_team team, const T& value, Op op) {
  if constexpr (has_native_work_group<T>) {
    return target::overrides<T>::work_group_reduce(value, op);
  } else {
    const whole_sub_group lanes;
    const lane_mask present = present_lanes(lanes);
    if constexpr (has_native_reduce<T, Op>) {
      return *fold_sub_groups(team, present, reduce(lanes, value, op), op).all;
    } else {
      return *fold_sub_groups(team, present, reduce_present(lanes, present, value, op), op).all;
    }
  }
}

template <class T, class Op>
COHORT_IN_KERNEL T inclusive_scan(work_group_team team, const T& value, Op op) {
  if constexpr (has_native_work_group<T>) {
    return target::overrides<T>::work_group_inclusive_scan(value, op);
  } else {
    const whole_sub_group lanes;
    const lane_mask present = present_lanes(lanes);
    const T inclusive = scan_present(lanes, present, value, op);
    const sub_group_folds<T> folds = fold_sub_groups(team, present, inclusive, op);
    return folds.first ? inclusive : combine(op, *folds.before, inclusive);
  }
}

template <class T, class Op>
COHORT_IN_KERNEL prefix<T> exclusive_scan(work_group_team team, const T& value, Op op) {
  if constexpr (has_native_work_group<T>) {
    const auto result = target::overrides<T>::work_group_exclusive_scan(value, op);
    return {result.value, result.first};
  } else {
    const whole_sub_group lanes;
    const lane_mask present = present_lanes(lanes);
    const T inclusive = scan_present(lanes, present, value, op);
    const prefix<T> own = exclude_own<Op>(lanes, present, inclusive, value);
    const sub_group_folds<T> folds = fold_sub_groups(team, present, inclusive, op);
    if (folds.first) return own;
    const T before = *folds.before;
    return {own.first ? before : combine(op, before, own.value), false};
  }
}

}  // namespace cohort::detail
