// Execution locations and clocks in SPIR-V, for Intel's OpenCL CPU device and Intel GPUs.
//
// SPIR-V has no portable way to ask, and the two kinds of device reject each other's way. So the build names
// the device: by its ahead-of-time target, or with -DCOHORT_LOCATION_DEVICE=<a spirv_device>.
#pragma once

#include <cstdint>
#include <ctime>

#include <cohort/target/common/qualifiers.hpp>

namespace cohort::target {

enum class spirv_device { cpu, xe_lp, xe_hpg, xe_hpc, xe2, xe3, unknown };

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

// Bound by symbol, because DPC++ declares some of these names itself, as variables or functions by version.
namespace imported {
#if COHORT_IN_DPCPP
#define COHORT_IMPORT __attribute__((sycl_device))
#else
#define COHORT_IMPORT
#endif
COHORT_IMPORT std::uint32_t lane() asm("_Z40__spirv_BuiltInSubgroupLocalInvocationIdv");
COHORT_IMPORT std::uint32_t lane_count() asm("_Z30__spirv_BuiltInSubgroupMaxSizev");
COHORT_IMPORT std::uint32_t sub_group() asm("_Z25__spirv_BuiltInSubgroupIdv");
COHORT_IMPORT std::uint32_t sub_group_count() asm("_Z27__spirv_BuiltInNumSubgroupsv");

// Intel's GPU driver supplies these.
COHORT_IMPORT std::uint32_t tile() asm("_Z17intel_get_tile_idv");
COHORT_IMPORT std::uint32_t slice() asm("_Z18intel_get_slice_idv");
COHORT_IMPORT std::uint32_t dual_subslice() asm("_Z26intel_get_dual_subslice_idv");
COHORT_IMPORT std::uint32_t subslice() asm("_Z21intel_get_subslice_idv");
COHORT_IMPORT std::uint32_t execution_unit() asm("_Z15intel_get_eu_idv");
COHORT_IMPORT std::uint32_t hardware_thread() asm("_Z22intel_get_eu_thread_idv");
COHORT_IMPORT std::uint64_t cycles() asm("_Z23intel_get_cycle_counterv");

// The CPU device links kernels to the process's C library. Its own thread-id built-in makes a system call,
// and it loses the result of inline assembly at a barrier.
COHORT_IMPORT std::uint32_t processor() asm("sched_getcpu");
COHORT_IMPORT int processor_and_node(std::uint32_t* processor, std::uint32_t* node) asm("getcpu");
COHORT_IMPORT int time(int clock, timespec* now) asm("clock_gettime");
#undef COHORT_IMPORT
}  // namespace imported

template <spirv_device Device>
COHORT_PRIMITIVE void require_known_device() {
  static_assert(
      Device != spirv_device::unknown,
      "SPIR-V cannot tell its device: add -DCOHORT_LOCATION_DEVICE=cpu, xe_lp, xe_hpg, xe_hpc, xe2 or xe3");
#ifndef __linux__
  static_assert(Device != spirv_device::cpu, "execution locations on the CPU device need Linux");
#endif
}

/// The bound of each id within the next larger part: what its field of the state register can hold.
struct intel_gpu_bounds {
  std::uint32_t tiles, slices, dual_subslices, subslices, execution_units, hardware_threads;
};

constexpr intel_gpu_bounds bounds_of(spirv_device gpu) {
  switch (gpu) {
    case spirv_device::xe_lp: return {1, 8, 8, 2, 16, 8};
    case spirv_device::xe_hpg: return {1, 8, 4, 2, 16, 8};
    case spirv_device::xe_hpc: return {2, 8, 1, 8, 8, 8};
    case spirv_device::xe2: return {1, 32, 1, 4, 8, 8};
    case spirv_device::xe3: return {1, 16, 1, 16, 8, 16};
    default: return {};
  }
}

// The most that x86-64 Linux can be built for. A kernel cannot cheaply read this machine's own bounds.
inline constexpr std::uint32_t linux_processor_bound = 8192;
inline constexpr std::uint32_t linux_node_bound = 1024;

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
  constexpr intel_gpu_bounds gpu = bounds_of(Device);
  return Device == spirv_device::cpu
             ? linux_processor_bound
             : gpu.tiles * gpu.slices * gpu.dual_subslices * gpu.subslices * gpu.execution_units;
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
    constexpr int monotonic_clock = 1;  // Linux's CLOCK_MONOTONIC, which other systems' headers lack.
    timespec now{};
    imported::time(monotonic_clock, &now);
    return static_cast<std::uint64_t>(now.tv_sec) * 1'000'000'000 + static_cast<std::uint64_t>(now.tv_nsec);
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
