// Reductions and scans among lanes. Operands always combine in rank order, so `op` need only be associative.
#pragma once

#include <cohort/collectives/lane_exchange.hpp>
#include <cohort/collectives/operators.hpp>

namespace cohort::detail {

/// Joins the totals of two neighbouring blocks of lanes. Both blocks get the same bits.
template <class T, class Op>
COHORT_IN_KERNEL T join_blocks(Op& op, const T& own, const T& other, bool own_is_later) {
  if constexpr (is_commutative<Op, T>) {
    return combine(op, own, other);
  } else {
    const T earlier = own_is_later ? other : own;
    const T later = own_is_later ? own : other;
    return combine(op, earlier, later);
  }
}

/// A target's fold that takes no mask, but all the lanes that are in step.
template <class T, class Op>
concept has_fold_in_step =
    requires(T value) { target::overrides<T>::template fold_in_step<operation_of<Op, T>, false>(value); };

template <class T, class Team>
COHORT_PRIMITIVE bool is_alone_in_step(Team team) {
  return target::overrides<T>::are_alone_in_step(std::is_same_v<Team, whole_sub_group> ? ~lane_mask{0}
                                                                                       : team.members());
}

template <dense_team Team, class T, class Op>
COHORT_IN_KERNEL T reduce_dense(Team team, T value, Op op) {
  for (std::uint32_t half = 1; half < team.width(); half *= 2) {
    const T other = shuffle<shuffle_mode::butterfly>(team, value, half);
    copy_value(value, join_blocks(op, value, other, (target::lane_id() & half) != 0));
  }
  return value;
}

/// Scans the first `count` ranks.
template <dense_team Team, class T, class Op>
COHORT_IN_KERNEL T scan_dense(Team team, T value, Op op, std::uint32_t count) {
  if constexpr (has_fold_in_step<T, Op>) {
    if (is_alone_in_step<T>(team))
      return target::overrides<T>::template fold_in_step<operation_of<Op, T>, true>(value);
  }
  for (std::uint32_t distance = 1; distance < team.width() && distance < count; distance *= 2) {
    if constexpr (operation_of<Op, T> == operation::plus &&
                  requires { target::overrides<T>::add_from_below(0, value, 1, 1); }) {
      value = target::overrides<T>::add_from_below(team.callers(), value, distance, team.width());
    } else if (T earlier = value; target::take_from_below(team.callers(), earlier, distance, team.width())) {
      copy_value(value, combine(op, earlier, value));
    }
  }
  return value;
}

// The sparse forms walk a tree over physical lanes, not over ranks. Each round doubles the aligned block
// that a lane has folded, and the neighbouring block's total is in its highest present lane. So no rank is
// ever turned into a lane, and a round is one bit search and one shuffle, whatever the mask.

/// Other teams seldom take these forms, and must not pay for them in registers.
template <lane_team Team>
COHORT_IN_KERNEL std::uint32_t lane_in_tree() {
  return std::is_same_v<Team, lane_set> ? target::hoistable_lane_id() : target::lane_id();
}

template <lane_team Team, class T, class Op>
COHORT_COLLECTIVE T reduce_sparse(Team team, lane_mask present, T value, Op op) {
  const std::uint32_t lane = lane_in_tree<Team>();
  for (std::uint32_t half = 1; half < target::sub_group_width(); half *= 2) {
    const lane_mask neighbours = present & block_around(lane ^ half, half);
    const T other = read_lane(team, value, half == 1 ? lane ^ 1 : target::highest_lane(neighbours));
    if (neighbours != 0) copy_value(value, join_blocks(op, value, other, (lane & half) != 0));
  }
  return value;
}

template <lane_team Team, class T, class Op>
COHORT_COLLECTIVE T scan_sparse(Team team, lane_mask present, T value, Op op) {
  const std::uint32_t lane = lane_in_tree<Team>();
  for (std::uint32_t half = 1; half < target::sub_group_width(); half *= 2) {
    const lane_mask neighbours = present & target::lanes_below() & block_around(lane ^ half, half);
    const T earlier = read_lane(team, value, half == 1 ? lane ^ 1 : target::highest_lane(neighbours));
    if (neighbours != 0) copy_value(value, combine(op, earlier, value));
  }
  return value;
}

/// The members that have not returned. Only a whole sub-group has to ask: other groups were formed by a vote
/// or promise to be whole.
template <lane_team Team>
COHORT_IN_KERNEL lane_mask present_lanes(Team team) {
  if constexpr (std::is_same_v<Team, whole_sub_group>) {
    if (!target::proved::all_come() || !target::proved::none_short())
      return target::ballot(team.members(), true);
  }
  return team.members();
}

template <lane_team Team, class T, class Op>
COHORT_IN_KERNEL T reduce_present(Team team, lane_mask present, const T& value, Op op) {
  if constexpr (dense_team<Team>) {
    if (present == team.members()) [[likely]]
      return reduce_dense(team, value, op);
  }
  return reduce_sparse(team, present, value, op);
}

template <lane_team Team, class T, class Op>
COHORT_IN_KERNEL T scan_present(Team team, lane_mask present, const T& value, Op op) {
  if constexpr (dense_team<Team>) {
    if (present == team.members()) [[likely]]
      return scan_dense(team, value, op, team.width());
  }
  return scan_sparse(team, present, value, op);
}

template <class Team>
inline constexpr bool is_small_chunk = false;
template <std::uint32_t Size, bool InStep>
inline constexpr bool is_small_chunk<lane_chunk<Size, InStep>> = 2 * Size < target::static_sub_group_width;

template <class T, class Op>
concept has_native_reduce = requires(T value, Op op) {
  target::overrides<T>::template reduce<operation_of<Op, T>>(lane_mask{}, value, op);
};

template <lane_team Team, class T, class Op>
COHORT_IN_KERNEL T reduce(Team team, const T& value, Op op) {
  if constexpr (has_fold_in_step<T, Op>) {
    if (is_alone_in_step<T>(team))
      return target::overrides<T>::template fold_in_step<operation_of<Op, T>, false>(value);
  }
  // A GPU's reduction instruction takes sibling groups one at a time. Beyond two chunks, shuffles are faster.
  if constexpr (has_native_reduce<T, Op> && !is_small_chunk<Team>) {
    return target::overrides<T>::template reduce<operation_of<Op, T>>(team.members(), value, op);
  } else {
    return reduce_present(team, present_lanes(team), value, op);
  }
}

template <lane_team Team, class T, class Op>
COHORT_IN_KERNEL T inclusive_scan(Team team, const T& value, Op op) {
  if constexpr (requires {
                  target::overrides<T>::template inclusive_scan<operation_of<Op, T>>(team.members(), value,
                                                                                     op);
                }) {
    return target::overrides<T>::template inclusive_scan<operation_of<Op, T>>(team.members(), value, op);
  } else {
    return scan_present(team, present_lanes(team), value, op);
  }
}

template <class Op, class T>
inline constexpr bool is_integer_sum =
    std::is_integral_v<T> && !std::is_same_v<T, bool> && operation_of<Op, T> == operation::plus;

/// Takes `value` out of an inclusive sum. It is cheaper than a shuffle, and exact.
template <class T>
COHORT_IN_KERNEL T subtract(T inclusive, T value) {
  using bits = std::make_unsigned_t<T>;
  return static_cast<T>(static_cast<bits>(inclusive) - static_cast<bits>(value));
}

// These two turn an inclusive scan of `value` into the exclusive one.

template <class Op, dense_team Team, class T>
COHORT_IN_KERNEL prefix<T> exclude_own_dense(Team team, T inclusive, const T& value) {
  if constexpr (is_integer_sum<Op, T>) {
    return {subtract(inclusive, value), team.rank() == 0};
  } else {
    const bool has_earlier = target::take_from_below(team.callers(), inclusive, 1, team.width());
    return {inclusive, !has_earlier};
  }
}

template <class Op, lane_team Team, class T>
COHORT_COLLECTIVE prefix<T> exclude_own_sparse(Team team, lane_mask present, const T& inclusive,
                                               const T& value) {
  const lane_mask earlier = present & target::lanes_below();
  if constexpr (is_integer_sum<Op, T>) {
    return {subtract(inclusive, value), earlier == 0};
  } else {
    return {read_lane(team, inclusive, target::highest_lane(earlier)), earlier == 0};
  }
}

template <lane_team Team, class T, class Op>
COHORT_IN_KERNEL prefix<T> exclusive_scan(Team team, const T& value, Op op) {
  if constexpr (requires {
                  target::overrides<T>::template exclusive_scan<operation_of<Op, T>>(team.members(), value,
                                                                                     op);
                }) {
    const auto result =
        target::overrides<T>::template exclusive_scan<operation_of<Op, T>>(team.members(), value, op);
    return {result.value, result.first};
  } else {
    const lane_mask present = present_lanes(team);
    if constexpr (dense_team<Team>) {
      if (present == team.members()) [[likely]] {
        return exclude_own_dense<Op>(team, scan_dense(team, value, op, team.width()), value);
      }
    }
    return exclude_own_sparse<Op>(team, present, scan_sparse(team, present, value, op), value);
  }
}

}  // namespace cohort::detail
