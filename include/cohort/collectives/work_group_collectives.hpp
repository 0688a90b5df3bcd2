// Collectives of a work-group, built from those of its sub-groups. Each takes two barriers.
#pragma once

#include <cohort/collectives/lane_folds.hpp>

namespace cohort::detail {

/// It carries its own rank and size because the caller knows its dimensions and finds them more cheaply.
struct work_group_team {
  std::uint32_t rank;
  std::uint32_t size;

  COHORT_IN_KERNEL std::uint32_t sub_group() const { return rank / target::sub_group_width(); }
  COHORT_IN_KERNEL std::uint32_t sub_groups() const { return (size - 1) / target::sub_group_width() + 1; }
  COHORT_IN_KERNEL bool ends_sub_group() const {
    return (rank + 1) % target::sub_group_width() == 0 || rank + 1 == size;
  }
  COHORT_IN_KERNEL std::uint32_t sub_group_size() const {
    if (target::proved::none_short()) return target::sub_group_width();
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
    return target::overrides<T>::work_group_broadcast(value, static_cast<std::uint32_t>(rank));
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
struct alignas(alignof(T) < 16 ? 16 : alignof(T)) fold_scratch {
  T total[target::max_sub_groups];
  T running[target::max_sub_groups];
};

/// All that a work-item learns from a fold of its work-group. Each collective keeps a part, and the compiler
/// drops the work for the rest.
template <class T>
struct work_group_fold {
  T inclusive;
  prefix<T> exclusive;
  T total;
};

/// Puts the fold of the earlier sub-groups in front.
template <class T, class Op>
COHORT_COLLECTIVE void follow(work_group_fold<T>& own, const T before, Op& op) {
  copy_value(own.inclusive, combine(op, before, own.inclusive));
  copy_value(own.exclusive,
             prefix<T>{own.exclusive.first ? before : combine(op, before, own.exclusive.value), false});
}

using wanted = target::fold_kind;

/// For a work-group with returned work-items. Takes the sub-groups one at a time, which shows which are left.
template <wanted Part, class T, class Op>
COHORT_COLLECTIVE work_group_fold<T> fold_in_turn(work_group_team team, const T& value, Op op) {
  team = {target::pin_here(team.rank), target::pin_here(team.size)};
  T* const running = target::work_group_scratch<fold_scratch<T>>().running;
  const whole_sub_group lanes;
  const lane_mask present = present_lanes(lanes);
  work_group_fold<T> own{scan_sparse(lanes, present, value, op), {value, true}, value};
  if constexpr (Part == wanted::exclusive) {
    copy_value(own.exclusive, exclude_own_sparse<Op>(lanes, present, own.inclusive, value));
  }
  const T* latest = nullptr;
  const std::uint32_t count = team.sub_groups();
  COHORT_DO_NOT_UNROLL
  for (std::uint32_t turn = 0; turn < count; ++turn) {
    const bool own_turn = turn == team.sub_group();
    if (own_turn && latest != nullptr) follow(own, *latest, op);
    if (own_turn && present >> target::lane_id() == 1) copy_value(running[turn], own.inclusive);
    if (any(team, own_turn)) latest = &running[turn];
  }
  copy_value(own.total, *latest);
  return own;
}

// The faster folds below take all work-items to be there, and start again if their first barrier shows that
// they are not.

/// A barrier. Returns whether all work-items came, and one sub-group can fold the totals of all.
COHORT_COLLECTIVE bool meet_in_full(work_group_team team) {
  const bool fits = target::max_sub_groups <= target::static_sub_group_width ||
                    team.sub_groups() <= target::sub_group_width();
  if (!target::proved::all_come()) return target::work_group_roll_call() == team.size && fits;
  barrier(team);
  return fits;
}

/// Scans each sub-group, and has the first scan their totals.
template <wanted Part, class T, class Op>
COHORT_COLLECTIVE work_group_fold<T> scan_work_group(work_group_team team, const T& value, Op op) {
  fold_scratch<T>& scratch = target::work_group_scratch<fold_scratch<T>>();
  const whole_sub_group lanes;
  work_group_fold<T> own{scan_dense(lanes, value, op, lanes.width()), {value, true}, value};
  if (team.ends_sub_group()) copy_value(scratch.total[team.sub_group()], own.inclusive);
  if constexpr (Part == wanted::exclusive)
    copy_value(own.exclusive, exclude_own_dense<Op>(lanes, own.inclusive, value));

  if (!meet_in_full(team)) [[unlikely]]
    return fold_in_turn<Part>(team, value, op);
  if (team.rank < lanes.width()) {
    const std::uint32_t count = team.sub_groups();
    const T total = scratch.total[team.rank < count ? team.rank : 0];
    copy_value(scratch.running[team.rank], scan_dense(lanes, total, op, count));
  }
  barrier(team);
  if (team.rank >= lanes.width()) follow(own, scratch.running[team.sub_group() - 1], op);
  return own;
}

template <class T, class Op>
concept has_native_partial_reduce =
    (has_native_reduce<T, Op> || has_fold_in_step<T, Op>) && has_scalar_identity<operation_of<Op, T>, T>;

/// A reduction in two steps, with a barrier between. Shuffles limit its speed, so in the first step, which
/// every sub-group takes, short runs of lanes are folded if the parts then fit into one sub-group.
template <class T, class Op>
class reduction_in_parts {
 public:
  COHORT_COLLECTIVE reduction_in_parts(work_group_team team, Op op, bool allows_short_runs = true)
      : team_(team),
        op_(op),
        has_short_runs_(allows_short_runs && !has_native_partial_reduce<T, Op> &&
                        team.sub_groups() <= short_run && short_run < target::sub_group_width()) {}

  COHORT_COLLECTIVE void leave_parts(T value) {
    const std::uint32_t last_in_run = has_short_runs_ ? short_run - 1 : target::sub_group_width() - 1;
    const std::uint32_t in_run = team_.rank & last_in_run;
    if constexpr (has_native_partial_reduce<T, Op>) {
      value = reduce(whole_sub_group{}, value, op_);
    } else {
      // If all runs are whole, only their last lanes matter, and those have every operand.
      fold_from_below(value, target::proved::none_short() ? ~0U : in_run, has_short_runs_);
    }
    if (in_run == last_in_run || team_.rank + 1 == team_.size)
      copy_value(parts()[part_of(team_.rank)], value);
  }

  /// The first sub-group calls, and the work-item that `gets_total` does.
  COHORT_COLLECTIVE T fold_parts() {
    const bool has_part = team_.rank <= last_part();
    T part = parts()[has_part ? team_.rank : 0];
    if constexpr (has_native_partial_reduce<T, Op>) {
      return reduce(whole_sub_group{}, has_part ? part : T{scalar_identity<operation_of<Op, T>, T>}, op_);
    } else {
      fold_from_below(part, team_.rank, last_part() < short_run);
      return part;
    }
  }

  COHORT_COLLECTIVE bool gets_total() const { return team_.rank == last_part(); }
  COHORT_COLLECTIVE std::uint32_t last_part() const { return part_of(team_.size - 1); }
  COHORT_COLLECTIVE static T* parts() { return target::work_group_scratch<fold_scratch<T>>().total; }

 private:
  static constexpr std::uint32_t short_run = 8;

  COHORT_COLLECTIVE std::uint32_t part_of(std::uint32_t rank) const {
    return has_short_runs_ ? rank / short_run : rank / target::sub_group_width();
  }

  /// A scan, in which the caller has `earlier` lanes before it. It has one branch, since each costs a
  /// shuffle's time.
  COHORT_COLLECTIVE void fold_from_below(T& value, std::uint32_t earlier, bool is_short) {
    const auto take_rounds = [&](std::uint32_t distance, std::uint32_t end) {
      for (; distance < end; distance *= 2) {
        const T below = shuffle<shuffle_mode::up>(whole_sub_group{}, value, distance);
        if (earlier >= distance) copy_value(value, combine(op_, below, value));
      }
    };
    take_rounds(1, short_run);
    if (!is_short) take_rounds(short_run, target::sub_group_width());
  }

  work_group_team team_;
  Op op_;
  bool has_short_runs_;
};

template <class T, class Op>
COHORT_COLLECTIVE T reduce_work_group(work_group_team team, const T& value, Op op) {
  reduction_in_parts<T, Op> reduction(team, op);
  reduction.leave_parts(value);
  if (!meet_in_full(team)) [[unlikely]]
    return fold_in_turn<wanted::total>(team, value, op).total;
  T& result = target::work_group_scratch<fold_scratch<T>>().running[0];
  if (team.rank < target::sub_group_width()) {
    const T total = reduction.fold_parts();
    if (reduction.gets_total()) copy_value(result, total);
  }
  barrier(team);
  return result;
}

template <class T, class Op>
COHORT_IN_KERNEL T reduce(work_group_team team, const T& value, Op op) {
  if constexpr (has_native_work_group<T>) {
    return target::overrides<T>::template work_group_fold<wanted::total, operation_of<Op, T>>(value, op)
        .value;
  } else {
    return reduce_work_group(team, value, op);
  }
}

template <class T, class Op>
COHORT_IN_KERNEL T inclusive_scan(work_group_team team, const T& value, Op op) {
  if constexpr (has_native_work_group<T>) {
    return target::overrides<T>::template work_group_fold<wanted::inclusive, operation_of<Op, T>>(value, op)
        .value;
  } else {
    return scan_work_group<wanted::inclusive>(team, value, op).inclusive;
  }
}

template <class T, class Op>
COHORT_IN_KERNEL prefix<T> exclusive_scan(work_group_team team, const T& value, Op op) {
  if constexpr (has_native_work_group<T>) {
    const auto result =
        target::overrides<T>::template work_group_fold<wanted::exclusive, operation_of<Op, T>>(value, op);
    return {result.value, result.first};
  } else {
    return scan_work_group<wanted::exclusive>(team, value, op).exclusive;
  }
}

}  // namespace cohort::detail
