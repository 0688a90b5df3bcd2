#pragma once

#include "gpu/target_info.hpp"

namespace cohort::plugin::gpu::spirv {

extern constinit const target_info opencl;

}  // namespace cohort::plugin::gpu::spirv
