// Where a thread of the pool enters a launch.
#pragma once

#include "backends/cpu/launch/kernel_run.hpp"

namespace cohort::cpu {

/// Runs the calling thread's part of the launch. `seat` is below `run.workers`.
void take_part(kernel_run& run, std::uint32_t seat);

}  // namespace cohort::cpu
