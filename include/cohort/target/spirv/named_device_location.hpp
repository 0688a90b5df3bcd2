// Execution locations and clocks under another compiler's SPIR-V, for Intel's OpenCL CPU device and GPUs.
//
// SPIR-V has no portable way to ask, and the two kinds of device reject each other's way. So the build names
// the device: by its ahead-of-time target, or with -DCOHORT_LOCATION_DEVICE=<a spirv_device>.
#pragma once

#include <cstdint>

#include <cohort/target/common/qualifiers.hpp>
#include <cohort/target/spirv/devices.hpp>
#include <cohort/target/spirv/location_imports.hpp>

namespace cohort::target {

// Tested by value: DPC++'s headers define the macros of all other targets as 0.
#if __SYCL_TARGET_INTEL_X86_64__
inline constexpr spirv_device this_spirv_device = spirv_device::cpu;
#elif __SYCL_TARGET_INTEL_GPU_TGLLP__ || __SYCL_TARGET_INTEL_GPU_RKL__ || __SYCL_TARGET_INTEL_GPU_ADL_S__ || \
    __SYCL_TARGET_INTEL_GPU_ADL_P__ || __SYCL_TARGET_INTEL_GPU_ADL_N__ || __SYCL_TARGET_INTEL_GPU_DG1__
inline constexpr spirv_device this_spirv_device = spirv_device::xe_lp;
#elif __SYCL_TARGET_INTEL_GPU_ACM_G10__ || __SYCL_TARGET_INTEL_GPU_ACM_G11__ || \
    __SYCL_TARGET_INTEL_GPU_ACM_G12__ || __SYCL_TARGET_INTEL_GPU_MTL_U__ ||     \
    __SYCL_TARGET_INTEL_GPU_MTL_H__ || __SYCL_TARGET_INTEL_GPU_ARL_H__
inline constexpr spirv_device this_spirv_device = spirv_device::xe_hpg;
#elif __SYCL_TARGET_INTEL_GPU_PVC__ || __SYCL_TARGET_INTEL_GPU_PVC_VG__
inline constexpr spirv_device this_spirv_device = spirv_device::xe_hpc;
#elif __SYCL_TARGET_INTEL_GPU_BMG_G21__ || __SYCL_TARGET_INTEL_GPU_BMG_G31__ || \
    __SYCL_TARGET_INTEL_GPU_LNL_M__
inline constexpr spirv_device this_spirv_device = spirv_device::xe2;
#elif __SYCL_TARGET_INTEL_GPU_PTL_H__ || __SYCL_TARGET_INTEL_GPU_PTL_U__ || __SYCL_TARGET_INTEL_GPU_WCL__
inline constexpr spirv_device this_spirv_device = spirv_device::xe3;
#elif defined(COHORT_LOCATION_DEVICE)
inline constexpr spirv_device this_spirv_device = spirv_device::COHORT_LOCATION_DEVICE;
#else
inline constexpr spirv_device this_spirv_device = spirv_device::unknown;
#endif

template <spirv_device Device>
COHORT_PRIMITIVE void require_known_device() {
  static_assert(
      Device != spirv_device::unknown,
      "SPIR-V cannot tell its device: add -DCOHORT_LOCATION_DEVICE=cpu, xe_lp, xe_hpg, xe_hpc, xe2 or xe3");
#ifndef __linux__
  static_assert(Device != spirv_device::cpu, "execution locations on the CPU device need Linux");
#endif
}

template <spirv_device Device = this_spirv_device>
COHORT_PRIMITIVE std::uint32_t sub_device_id() {
  require_known_device<Device>();
  if constexpr (Device == spirv_device::cpu) {
    std::uint32_t node = 0;
    imported::processor_and_node(nullptr, &node);
    return node;
  } else if constexpr (bounds_of(Device).tiles > 1) {
    return imported::tile();
  } else {
    return 0;
  }
}

template <spirv_device Device = this_spirv_device>
COHORT_PRIMITIVE std::uint32_t sub_device_range() {
  require_known_device<Device>();
  return Device == spirv_device::cpu ? linux_node_bound : bounds_of(Device).tiles;
}

template <spirv_device Device = this_spirv_device>
COHORT_PRIMITIVE std::uint32_t core_id() {
  require_known_device<Device>();
  if constexpr (Device == spirv_device::cpu) {
    return imported::processor();
  } else {
    constexpr intel_gpu_bounds bounds = bounds_of(Device);
    std::uint32_t id = sub_device_id<Device>() * bounds.slices + imported::slice();
    if constexpr (bounds.dual_subslices > 1) id = id * bounds.dual_subslices + imported::dual_subslice();
    id = id * bounds.subslices + imported::subslice();
    return id * bounds.execution_units + imported::execution_unit();
  }
}

template <spirv_device Device = this_spirv_device>
COHORT_PRIMITIVE std::uint32_t core_range() {
  require_known_device<Device>();
  return Device == spirv_device::cpu ? linux_processor_bound : bounds_of(Device).cores();
}

// A CPU thread holds one work-group at a time, so its slots are that group's sub-groups.
template <spirv_device Device = this_spirv_device>
COHORT_PRIMITIVE std::uint32_t slot_id() {
  require_known_device<Device>();
  if constexpr (Device == spirv_device::cpu) {
    return imported::sub_group();
  } else {
    return imported::hardware_thread();
  }
}

template <spirv_device Device = this_spirv_device>
COHORT_PRIMITIVE std::uint32_t slot_range() {
  require_known_device<Device>();
  if constexpr (Device == spirv_device::cpu) {
    return imported::sub_group_count();
  } else {
    return bounds_of(Device).hardware_threads;
  }
}

COHORT_PRIMITIVE std::uint32_t core_lane_id() { return imported::lane(); }
COHORT_PRIMITIVE std::uint32_t core_lane_range() { return imported::lane_count(); }

/// Nanoseconds on the CPU, and cycles on a GPU.
template <spirv_device Device = this_spirv_device>
COHORT_PRIMITIVE std::uint64_t core_clock() {
  require_known_device<Device>();
  if constexpr (Device == spirv_device::cpu) {
    return imported::nanoseconds();
  } else {
    return imported::cycles();
  }
}

template <spirv_device Device = this_spirv_device>
COHORT_PRIMITIVE std::uint64_t device_clock() {
  static_assert(Device == spirv_device::cpu || Device == spirv_device::unknown,
                "an Intel GPU's cycle counter is not known to agree between cores: use core_clock()");
  return core_clock<Device>();
}

}  // namespace cohort::target
