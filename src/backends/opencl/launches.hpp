#pragma once

#include <cohort/target/spirv/launch.hpp>

#include "backends/opencl/command_end.hpp"

namespace cohort::opencl {

void enqueue_kernel(const sycl::detail::operation& work, const runtime::launch_plan& plan,
                    failure_watch& watch, command_end& end);

}  // namespace cohort::opencl
