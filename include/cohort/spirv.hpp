// The SPIR-V built-in variables, as functions.
//
// Dimension 0 is the fastest, which is SYCL's last. Beyond the launch's dimensions, sizes are 1 and ids are
// 0.
#pragma once

#include <cstddef>
#include <cstdint>

#include <cohort/collectives/work_group_collectives.hpp>
#include <cohort/target/location.hpp>
#include <sycl/vec.hpp>

namespace cohort::detail {

/// Chooses among constant indices, so that a run-time dimension does not force the array into memory.
COHORT_IN_KERNEL inline std::size_t along(const std::size_t (&axes)[3], int dimension, std::size_t beyond) {
  return dimension == 0 ? axes[0] : dimension == 1 ? axes[1] : dimension == 2 ? axes[2] : beyond;
}

COHORT_IN_KERNEL inline sycl::vec<std::uint32_t, 4> as_spirv_mask(lane_mask lanes) {
  const std::uint64_t bits = lanes & all_lanes();
  return {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32), 0U, 0U};
}

}  // namespace cohort::detail

#define COHORT_BUILT_IN COHORT_IN_KERNEL inline

COHORT_BUILT_IN std::uint32_t __spirv_BuiltInWorkDim() { return cohort::target::this_launch().dimensions; }

COHORT_BUILT_IN std::size_t __spirv_BuiltInWorkgroupSize(int dimension) {
  return cohort::detail::along(cohort::target::this_position().local_size, dimension, 1);
}
COHORT_BUILT_IN std::size_t __spirv_BuiltInEnqueuedWorkgroupSize(int dimension) {
  return __spirv_BuiltInWorkgroupSize(dimension);
}
COHORT_BUILT_IN std::size_t __spirv_BuiltInLocalInvocationId(int dimension) {
  return cohort::detail::along(cohort::target::this_position().local_id, dimension, 0);
}
COHORT_BUILT_IN std::size_t __spirv_BuiltInNumWorkgroups(int dimension) {
  return cohort::detail::along(cohort::target::this_position().group_count, dimension, 1);
}
COHORT_BUILT_IN std::size_t __spirv_BuiltInWorkgroupId(int dimension) {
  return cohort::detail::along(cohort::target::this_position().group_id, dimension, 0);
}
COHORT_BUILT_IN std::size_t __spirv_BuiltInGlobalOffset(int dimension) {
  return cohort::detail::along(cohort::target::this_position().offset, dimension, 0);
}
COHORT_BUILT_IN std::size_t __spirv_BuiltInGlobalSize(int dimension) {
  return __spirv_BuiltInNumWorkgroups(dimension) * __spirv_BuiltInWorkgroupSize(dimension);
}
COHORT_BUILT_IN std::size_t __spirv_BuiltInGlobalInvocationId(int dimension) {
  return __spirv_BuiltInWorkgroupId(dimension) * __spirv_BuiltInWorkgroupSize(dimension) +
         __spirv_BuiltInLocalInvocationId(dimension) + __spirv_BuiltInGlobalOffset(dimension);
}

COHORT_BUILT_IN std::size_t __spirv_BuiltInLocalInvocationIndex() {
  return cohort::target::local_linear_id();
}
COHORT_BUILT_IN std::size_t __spirv_BuiltInGlobalLinearId() {
  std::size_t linear = 0;
  for (int d = 2; d >= 0; --d) {
    linear = linear * __spirv_BuiltInGlobalSize(d) + __spirv_BuiltInGlobalInvocationId(d) -
             __spirv_BuiltInGlobalOffset(d);
  }
  return linear;
}

COHORT_BUILT_IN std::uint32_t __spirv_BuiltInSubgroupMaxSize() { return cohort::target::sub_group_width(); }
COHORT_BUILT_IN std::uint32_t __spirv_BuiltInSubgroupLocalInvocationId() { return cohort::target::lane_id(); }
COHORT_BUILT_IN std::uint32_t __spirv_BuiltInSubgroupId() {
  return cohort::detail::this_work_group_team().sub_group();
}
COHORT_BUILT_IN std::uint32_t __spirv_BuiltInSubgroupSize() {
  return cohort::detail::this_work_group_team().sub_group_size();
}
COHORT_BUILT_IN std::uint32_t __spirv_BuiltInNumSubgroups() {
  return cohort::detail::this_work_group_team().sub_groups();
}
COHORT_BUILT_IN std::uint32_t __spirv_BuiltInNumEnqueuedSubgroups() { return __spirv_BuiltInNumSubgroups(); }

// Bits at or above the maximum sub-group size are 0.
COHORT_BUILT_IN sycl::vec<std::uint32_t, 4> __spirv_BuiltInSubgroupEqMask() {
  return cohort::detail::as_spirv_mask(cohort::target::lanes_below() + 1);
}
COHORT_BUILT_IN sycl::vec<std::uint32_t, 4> __spirv_BuiltInSubgroupLtMask() {
  return cohort::detail::as_spirv_mask(cohort::target::lanes_below());
}
COHORT_BUILT_IN sycl::vec<std::uint32_t, 4> __spirv_BuiltInSubgroupLeMask() {
  return cohort::detail::as_spirv_mask(cohort::target::lanes_below() << 1 | 1);
}
COHORT_BUILT_IN sycl::vec<std::uint32_t, 4> __spirv_BuiltInSubgroupGeMask() {
  return cohort::detail::as_spirv_mask(~cohort::target::lanes_below());
}
COHORT_BUILT_IN sycl::vec<std::uint32_t, 4> __spirv_BuiltInSubgroupGtMask() {
  return cohort::detail::as_spirv_mask(~cohort::target::lanes_below() << 1);
}

COHORT_BUILT_IN std::int32_t __spirv_BuiltInSubDeviceIDINTEL() {
  return static_cast<std::int32_t>(cohort::target::sub_device_id());
}
/// A hardware thread is a core's slot for one sub-group. Core ids are unique across sub-devices already.
COHORT_BUILT_IN std::int32_t __spirv_BuiltInGlobalHWThreadIDINTEL() {
  using namespace cohort::target;
  return static_cast<std::int32_t>(core_id() * slot_range() + slot_id());
}

#undef COHORT_BUILT_IN
