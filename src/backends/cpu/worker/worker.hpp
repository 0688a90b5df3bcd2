// Where a thread of the pool enters a launch.
#pragma once

#include "backends/cpu/launch/kernel_run.hpp"

namespace cohort::cpu {

/// Runs the calling thread's part of the launch, as vector code or on fibers. `worker_index` is below
/// `launch.workers`.
void take_part(kernel_run& launch, std::uint32_t worker_index);

}  // namespace cohort::cpu
