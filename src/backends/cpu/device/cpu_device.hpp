#pragma once

#include "runtime/device.hpp"

namespace cohort::cpu {

/// The CPU as itself, or posing as the GPU that COHORT_DEVICE names.
runtime::device& the_cpu_device();

}  // namespace cohort::cpu
