// Has the driver turn SPIR-V into a program for one device.
#pragma once

#include "backends/opencl/driver.hpp"

namespace cohort::opencl {

class opencl_device;

struct program_source {
  std::vector<std::string> modules;
  std::string options;
  bool needs_lanes;  ///< Its sub-groups must really run in step.
  bool lasts;        ///< It holds no address, so a later run can use it.
};

/// Throws errc::build, with the driver's log.
owned<cl_program> build_program(opencl_device& device, const program_source& source,
                                const std::string& kernel_name);

}  // namespace cohort::opencl
