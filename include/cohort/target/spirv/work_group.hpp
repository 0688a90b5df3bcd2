// SPIR-V: a work-item's place in its launch, and what the work-items of a work-group do together.
#pragma once

#include <cohort/target/spirv/stops.hpp>

namespace cohort::target {

COHORT_PRIMITIVE const launch_info& this_launch() { return spirv::this_launch().info; }

namespace spirv {

template <std::size_t Bound>
COHORT_PRIMITIVE std::size_t at_most(std::size_t value) {
  __builtin_assume(value <= Bound);
  return value;
}

/// Otherwise the driver's axes are not the program's, and it is not told the offset.
COHORT_PRIMITIVE bool has_own_shape(int dimensions) { return dimensions == 1 || !is_flat(); }

COHORT_PRIMITIVE std::size_t index_along(int axis) {
  return global_id(axis) - this_launch().info.offset[axis];
}

COHORT_PRIMITIVE void find_along(int axis, int dimensions, position& at) {
  at.group_id[axis] = at_most<max_groups_along_axis>(group_id(axis));
  at.group_count[axis] = at_most<max_groups_along_axis>(group_count(axis));
  at.local_id[axis] = at_most<max_work_group_size - 1>(local_id(axis));
  at.local_size[axis] = at_most<max_work_group_size>(local_size(axis));
  // Written so, a global id comes down to the driver's own, of which it knows that neighbours' are
  // consecutive.
  at.offset[axis] = has_own_shape(dimensions)
                        ? global_id(axis) - (at.group_id[axis] * at.local_size[axis] + at.local_id[axis])
                        : this_launch().info.offset[axis];
}

}  // namespace spirv

COHORT_PRIMITIVE position this_position(int dimensions = 3) {
  position at{{0, 0, 0}, {1, 1, 1}, {0, 0, 0}, {0, 0, 0}, {1, 1, 1}};
  spirv::find_along(0, dimensions, at);
  if (dimensions == 1) return at;
  spirv::find_along(1, dimensions, at);
  if (dimensions == 3) spirv::find_along(2, dimensions, at);
  if (!spirv::is_flat()) return at;

  const std::uint32_t (&size)[3] = spirv::this_launch().local_size;
  const auto linear = static_cast<std::uint32_t>(at.local_id[0]);
  const std::uint32_t row = linear / size[0];
  at.local_size[0] = size[0];
  at.local_size[1] = size[1];
  at.local_id[0] = linear % size[0];
  at.local_id[1] = dimensions == 2 ? row : row % size[1];
  if (dimensions == 2) return at;
  at.local_size[2] = size[2];
  at.local_id[2] = row / size[1];
  return at;
}

COHORT_PRIMITIVE range_index this_range_index(int dimensions = 3) {
  if (spirv::has_own_shape(dimensions))
    return {{spirv::index_along(0), dimensions > 1 ? spirv::index_along(1) : 0,
             dimensions > 2 ? spirv::index_along(2) : 0}};
  const position at = this_position(dimensions);
  const auto along = [&](int axis) { return at.group_id[axis] * at.local_size[axis] + at.local_id[axis]; };
  return {{along(0), along(1), along(2)}};
}

COHORT_PRIMITIVE std::uint32_t local_linear_id() {
  using namespace spirv;
  const std::size_t row = is_flat() ? 0 : local_id(2) * local_size(1) + local_id(1);
  return static_cast<std::uint32_t>(at_most<max_work_group_size - 1>(row * local_size(0) + local_id(0)));
}

COHORT_PRIMITIVE std::uint32_t work_group_size() { return spirv::work_items(); }

COHORT_PRIMITIVE std::size_t group_linear_id() {
  using namespace spirv;
  return (group_id(2) * group_count(1) + group_id(1)) * group_count(0) + group_id(0);
}

COHORT_PRIMITIVE std::size_t work_group_count() {
  return spirv::group_count(0) * spirv::group_count(1) * spirv::group_count(2);
}

COHORT_PRIMITIVE void work_group_barrier() { spirv::stop(spirv::stop_kind::barrier); }
COHORT_PRIMITIVE std::uint32_t work_group_roll_call() { return spirv::stop(spirv::stop_kind::roll_call); }
COHORT_PRIMITIVE bool work_group_any(bool vote) { return spirv::stop(spirv::stop_kind::any, ~0U, vote) != 0; }

/// Of 8 lanes.
inline constexpr std::uint32_t max_sub_groups = max_work_group_size / 8;

template <class Storage>
COHORT_PRIMITIVE Storage& work_group_scratch() {
  return spirv::local_variable<Storage>();
}

}  // namespace cohort::target
