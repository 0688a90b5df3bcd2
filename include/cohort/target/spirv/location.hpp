// Execution locations and clocks in SPIR-V. It has no portable way to ask, and Intel's CPU device and GPUs
// reject each other's way, so a kernel that asks has a module for each.
#pragma once

#ifndef COHORT_WITH_PLUGIN
#include <cohort/target/spirv/named_device_location.hpp>
#else
#include <cohort/target/spirv/lanes.hpp>
#include <cohort/target/spirv/location_imports.hpp>
#include <cohort/target/spirv/work_group.hpp>

namespace cohort::target {

/// The runtime knows those of the GPU's family.
COHORT_PRIMITIVE const intel_gpu_bounds& gpu_bounds() {
  spirv::require_aspect("khr_execution_location_core");
  return spirv::this_launch().bounds;
}

COHORT_PRIMITIVE std::uint32_t sub_device_id() {
  if (!spirv::is_on_cpu()) return gpu_bounds().tiles > 1 ? imported::tile() : 0;
  std::uint32_t node = 0;
  imported::processor_and_node(nullptr, &node);
  return node;
}

COHORT_PRIMITIVE std::uint32_t sub_device_range() {
  return spirv::is_on_cpu() ? linux_node_bound : gpu_bounds().tiles;
}

COHORT_PRIMITIVE std::uint32_t core_id() {
  if (spirv::is_on_cpu()) return imported::processor();
  const intel_gpu_bounds& bounds = gpu_bounds();
  std::uint32_t id = sub_device_id() * bounds.slices + imported::slice();
  if (bounds.dual_subslices > 1) id = id * bounds.dual_subslices + imported::dual_subslice();
  return (id * bounds.subslices + imported::subslice()) * bounds.execution_units + imported::execution_unit();
}

COHORT_PRIMITIVE std::uint32_t core_range() {
  return spirv::is_on_cpu() ? linux_processor_bound : gpu_bounds().cores();
}

// A CPU's thread holds one work-group at a time, so its slots are that group's sub-groups.
COHORT_PRIMITIVE std::uint32_t slot_id() {
  if (spirv::is_on_cpu()) return local_linear_id() / sub_group_width();
  return gpu_bounds(), imported::hardware_thread();
}

COHORT_PRIMITIVE std::uint32_t slot_range() {
  return spirv::is_on_cpu() ? max_sub_groups : gpu_bounds().hardware_threads;
}

COHORT_PRIMITIVE std::uint32_t core_lane_id() { return lane_id(); }
COHORT_PRIMITIVE std::uint32_t core_lane_range() { return max_sub_group_width; }

/// Nanoseconds on the CPU, and cycles on a GPU.
COHORT_PRIMITIVE std::uint64_t core_clock() {
  return spirv::is_on_cpu() ? imported::nanoseconds() : imported::cycles();
}

/// A GPU's counter is not known to agree between cores, so no GPU has the aspect.
COHORT_PRIMITIVE std::uint64_t device_clock() {
  spirv::require_aspect("ext_oneapi_clock_device");
  return core_clock();
}

}  // namespace cohort::target
#endif
