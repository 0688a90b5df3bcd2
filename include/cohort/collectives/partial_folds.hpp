// Folds in which some members have nothing to bring, and folds of a range that a team shares.
#pragma once

#include <cohort/collectives/work_group_collectives.hpp>

namespace cohort::detail {

template <class T>
struct maybe {
  T value;
  bool present;
};

/// Gives `op` an identity: the absent value.
template <class Op>
struct skipping_absent {
  Op op;

  template <class T>
  COHORT_IN_KERNEL maybe<T> operator()(const maybe<T>& earlier, const maybe<T>& later) {
    if (!earlier.present) return later;
    if (!later.present) return earlier;
    return {combine(op, earlier.value, later.value), true};
  }
};

/// At least one member's value is present.
template <class Team, class T, class Op>
COHORT_IN_KERNEL T reduce_some(Team team, const maybe<T>& own, Op op) {
  if constexpr (is_commutative<Op, T> && has_scalar_identity<operation_of<Op, T>, T>) {
    return reduce(team, own.present ? own.value : T{scalar_identity<operation_of<Op, T>, T>}, op);
  } else {
    return reduce(team, own, skipping_absent<Op>{op}).value;
  }
}

using target::share;

/// The caller's place among the `present` work-items of its group, which are those that have not returned.
COHORT_IN_KERNEL inline share share_among(work_group_team team, std::uint32_t present) {
  if (present == team.size) [[likely]]
    return {team.rank, team.size};
  return {inclusive_scan(team, 1U, add<unsigned>{}) - 1, present};
}

/// Folds `items[0]` to `items[count - 1]`; `count` is not zero. A commutative operator lets neighbouring
/// members read neighbouring items. Any other makes each take a consecutive run, which keeps the order.
template <class T, class Team, class Pointer, class Op>
COHORT_IN_KERNEL T reduce_range(Team team, share own, Pointer items, std::size_t count, Op op) {
  std::size_t next = own.rank;
  std::size_t step = own.size;
  std::size_t end = count;
  if constexpr (!is_commutative<Op, T>) {
    const std::size_t run = (count - 1) / own.size + 1;
    next = own.rank * run;
    step = 1;
    end = next + run < count ? next + run : count;
  }
  const auto item = [&](std::size_t i) { return static_cast<T>(items[static_cast<std::ptrdiff_t>(i)]); };
  maybe<T> total{item(next < end ? next : 0), next < end};
  for (next += step; next < end; next += step) copy_value(total.value, combine(op, total.value, item(next)));
  return reduce_some(team, total, op);
}

/// Scans `count` items into `out`, which may be `items` itself, going on from `carry` if that is present.
template <bool Inclusive, class Team, class In, class Out, class T, class Op>
COHORT_IN_KERNEL void scan_range(Team team, share own, In items, std::size_t count, Out out, maybe<T> carry,
                                 Op op) {
  for (std::size_t start = 0; start < count; start += own.size) {
    const bool in_range = start + own.rank < count;
    const auto index = static_cast<std::ptrdiff_t>(start + own.rank);
    // Members past the end come last, so whatever they bring reaches no result.
    const T item = in_range ? static_cast<T>(items[index]) : carry.value;
    const prefix<T> earlier = exclusive_scan(team, item, op);
    const maybe<T> before = skipping_absent<Op>{op}(carry, maybe<T>{earlier.value, !earlier.first});
    const T through = before.present ? combine(op, before.value, item) : item;
    using result = std::remove_cvref_t<decltype(out[index])>;
    if (in_range) out[index] = static_cast<result>(Inclusive ? through : before.value);
    if (start + own.size < count) copy_value(carry, maybe<T>{broadcast(team, through, own.size - 1), true});
  }
}

}  // namespace cohort::detail
