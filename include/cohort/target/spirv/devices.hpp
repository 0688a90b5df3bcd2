// The kinds of device that run SPIR-V, and the bounds of their location ids.
#pragma once

#include <cstdint>

namespace cohort::target {

enum class spirv_device { cpu, xe_lp, xe_hpg, xe_hpc, xe2, xe3, unknown };

/// The bound of each id within the next larger part: what its field of the state register can hold.
struct intel_gpu_bounds {
  std::uint32_t tiles, slices, dual_subslices, subslices, execution_units, hardware_threads;

  constexpr std::uint32_t cores() const {
    return tiles * slices * dual_subslices * subslices * execution_units;
  }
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

}  // namespace cohort::target
