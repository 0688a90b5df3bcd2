// SPIR-V: a kernel's first parameter, which the OpenCL back end fills in.
#pragma once

#include <cohort/target/common/types.hpp>
#include <cohort/target/spirv/devices.hpp>

namespace cohort::target::spirv {

struct launch {
  fault_channel faults;
  launch_info info;
  std::uint32_t local_size[3];  ///< As the program gave it, also in a flat launch.
  bool has_root_sync;
  intel_gpu_bounds bounds;
  std::byte* local_memory;  ///< The kernel sets it itself.
};

}  // namespace cohort::target::spirv
