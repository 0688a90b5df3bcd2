// Required part: the primitives over which every collective is written. This is their contract.
//
// A lane is a work-item of a sub-group, which is a run of local linear ids. A work-item that has returned is
// never waited for, and is 0 in a vote. So are the lanes that a short last sub-group lacks.
#pragma once

#include <concepts>

#include <cohort/target/common/select.hpp>
#include <cohort/target/common/types.hpp>

#include COHORT_TARGET_PART(primitives.hpp)

namespace cohort::target {

template <class Mask>
concept has_sizes = requires {
  // A bit for each lane.
  requires std::unsigned_integral<Mask> && max_sub_group_width <= 8 * sizeof(Mask);
  // Zero where the width is known only at run time.
  requires static_sub_group_width == 0 || static_sub_group_width == max_sub_group_width;
  // In the largest work-group.
  requires max_sub_groups > 0;
  // A power of two.
  { sub_group_width() } -> std::same_as<std::uint32_t>;
  // The same in a kernel. Outside one, where a sub_group_mask can also be made, it is 64.
  { mask_width() } -> std::same_as<std::uint32_t>;
};

template <class Dimensions>
concept has_places = requires(Dimensions dimensions) {
  { this_launch() } -> std::convertible_to<launch_info>;
  // For both, `dimensions` defaults to 3. Fewer promise that the other axes have one index.
  { this_position(dimensions) } -> std::same_as<position>;
  // In a plain range, without its offset.
  { this_range_index(dimensions) } -> std::same_as<range_index>;
  this_position(), this_range_index();
  { lane_id() } -> std::same_as<std::uint32_t>;
  { local_linear_id() } -> std::same_as<std::uint32_t>;
  { work_group_size() } -> std::same_as<std::uint32_t>;
  { group_linear_id() } -> std::same_as<std::size_t>;
  { work_group_count() } -> std::same_as<std::size_t>;
};

/// Each of `members` makes the call, with the same mask, which has no bit beyond the width. Disjoint sets go
/// on apart.
template <class Value>
concept has_lanes =
    requires(lane_mask members, bool vote, Value value, std::uint32_t operand, std::uint32_t width) {
      // The lanes that have come to this call together, the caller among them. All of those get the same
      // answer.
      // Fewer are never wrong, but the warp operations that take no mask work among just these, and so do
      // tangles without the plugin.
      { active_lanes() } -> std::same_as<lane_mask>;
      // It orders the members' memory. The next two need not.
      lane_barrier(members);
      { ballot(members, vote) } -> std::same_as<lane_mask>;
      // In every shuffle_mode, for any trivially copyable value. `width` cuts the sub-group into segments,
      // and defaults to all of it. A lane whose source is outside its segment keeps its own value, but an
      // index wraps, and a butterfly may read an earlier segment. A source that is not there gives any value.
      { shuffle<shuffle_mode::index>(members, value, operand, width) } -> std::same_as<Value>;
      shuffle<shuffle_mode::up>(members, value, operand);
    };

/// The three barriers order the work-group's memory.
template <class Storage>
concept has_work_groups = requires(bool vote) {
  work_group_barrier();
  // How many work-items came.
  { work_group_roll_call() } -> std::same_as<std::uint32_t>;
  { work_group_any(vote) } -> std::same_as<bool>;
  // Uninitialised memory of the work-group, the same for all callers that name the same type.
  { work_group_scratch<Storage>() } -> std::same_as<Storage&>;
};

/// On any address, for any type of 4 or 8 bytes. A work-item that spins on one lets the others of its
/// work-group run, and under use_root_sync those of the launch.
template <class Word>
concept has_atomics = requires(Word* address, Word value, memory_order order, memory_scope scope) {
  fence(order, scope);
  { atomic_load(address, order, scope) } -> std::same_as<Word>;
  atomic_store(address, value, order, scope);
  { atomic_exchange(address, value, order, scope) } -> std::same_as<Word>;
  // Compares bits, and leaves those that it found in its second argument.
  { atomic_compare_exchange(address, value, value, order, scope) } -> std::same_as<bool>;
};

/// Stops the whole launch, because it asked for something that this target cannot do. It does not return, and
/// the queue gets errc::kernel.
template <class Reason>
concept has_refusal = requires(Reason reason) { refuse(reason); };

static_assert(has_sizes<lane_mask> && has_places<int> && has_lanes<position> && has_work_groups<position> &&
                  has_atomics<std::uint32_t> && has_atomics<double> && has_refusal<const char*>,
              "the target's primitives.hpp does not keep the contract above");

}  // namespace cohort::target
