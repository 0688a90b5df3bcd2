// Where work-groups leave their totals for each other, and the one order in which a reduction folds them.
#pragma once

#include <cohort/collectives/work_group_collectives.hpp>
#include <cohort/target/root_barrier.hpp>

namespace cohort::detail {

/// The bank for the coming barrier. Banks alternate: no group can be two barriers ahead of one that reads.
inline std::uint32_t root_bank() { return target::root_barriers_passed() % 2; }

template <class T>
T* as_slots(std::byte* memory) {
  static_assert(sizeof(T) <= target::max_root_value_bytes,
                "a root-group collective carries at most 256 bytes");
  return reinterpret_cast<T*>(memory);
}

template <class T>
T* root_slots() {
  return as_slots<T>(target::this_launch().root_scratch +
                     root_bank() * target::work_group_count() * target::max_root_value_bytes);
}

template <class T>
struct slot_list {
  const T* slots;
  std::uint32_t count;
};

/// One lane's share of the slots. A commutative operator lets neighbouring lanes read neighbouring slots. Any
/// other makes each take a consecutive run, which keeps the order.
template <class T, class Op>
struct slot_share {
  const T* slots;
  std::uint32_t first;
  std::uint32_t length;
  bool is_last;

  /// A lane that comes after the last share gets the first slot, which reaches no result.
  static slot_share of_lane(std::uint32_t lane, slot_list<T> list) {
    const auto [slots, count] = list;
    const std::uint32_t width = target::sub_group_width();
    const std::uint32_t longest = (count - 1) / width + 1;
    const std::uint32_t first = is_commutative<Op, T> ? lane : lane * longest;
    if (first >= count) return {slots, 0, 1, false};
    const std::uint32_t left = count - first;
    if constexpr (is_commutative<Op, T>)
      return {slots, first, (left - 1) / width + 1, left == 1 || lane + 1 == width};
    return {slots, first, left < longest ? left : longest, left <= longest};
  }

  slot_share computed_here() const {
    return {slots, target::pin_here(first), target::pin_here(length), is_last};
  }

  /// `Batch` numbers are loaded at once: each wait for the cache is a fifth of a reduction's time.
  template <std::uint32_t Batch>
  T fold(Op& op) const {
    const T* const own = slots + first;
    if constexpr (is_commutative<Op, T> && has_scalar_identity<operation_of<Op, T>, T>) {
      return fold_in_batches<Batch>(own, op);
    } else {
      const std::uint32_t step = is_commutative<Op, T> ? target::sub_group_width() : 1;
      T total = *own;
      for (std::uint32_t i = 1; i < length; ++i) copy_value(total, combine(op, total, own[i * step]));
      return total;
    }
  }

 private:
  template <std::uint32_t Batch>
  T fold_in_batches(const T* next, Op& op) const {
    // Unlike +0, this leaves the sign of a zero alone.
    constexpr T nothing = operation_of<Op, T> == operation::plus ? static_cast<T>(-T{})
                                                                 : scalar_identity<operation_of<Op, T>, T>;
    T total = nothing;
    COHORT_DO_NOT_UNROLL
    for (std::uint32_t left = length;; next += Batch * target::sub_group_width(), left -= Batch) {
      T loaded[Batch];
      for (std::uint32_t i = 0; i < Batch; ++i)
        loaded[i] = i < left ? next[i * target::sub_group_width()] : nothing;
      for (const T each : loaded) total = combine(op, total, each);
      if (left <= Batch) return total;
    }
  }
};

/// A whole sub-group calls, each lane with its share.
template <std::uint32_t Batch, class T, class Op>
void fold_together(const slot_share<T, Op>& own, Op op, T& result) {
  const whole_sub_group lanes;
  const T through_own = scan_dense(lanes, own.template fold<Batch>(op), op, lanes.width());
  if (own.is_last) copy_value(result, through_own);
}

/// The same bits from one work-item, which has `room` for a value of each lane.
template <class T, class Op>
void fold_alone(slot_list<T> list, Op op, T* room, T& result) {
  std::uint32_t last = 0;
  COHORT_DO_NOT_UNROLL
  for (;; ++last) {
    const auto share = slot_share<T, Op>::of_lane(last, list);
    copy_value(room[last], share.template fold<1>(op));
    if (share.is_last) break;
  }
  COHORT_DO_NOT_UNROLL
  for (std::uint32_t distance = 1; distance <= last; distance *= 2) {
    COHORT_DO_NOT_UNROLL
    for (std::uint32_t i = last; i >= distance; --i)
      copy_value(room[i], combine(op, room[i - distance], room[i]));
  }
  copy_value(result, room[last]);
}

}  // namespace cohort::detail
