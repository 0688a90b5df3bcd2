#pragma once

#include <cohort/target/spirv/launch.hpp>

#include "backends/opencl/command_end.hpp"

namespace cohort::opencl {

/// What a kernel takes beside its captures, with room for padding.
inline constexpr std::size_t own_parameter_bytes = sizeof(target::spirv::launch) + 64;

void enqueue_kernel(const sycl::detail::operation& work, const runtime::launch_plan& plan,
                    failure_watch& watch, command_end& end);

}  // namespace cohort::opencl
