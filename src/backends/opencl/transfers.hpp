#pragma once

#include "backends/opencl/command_end.hpp"

namespace cohort::opencl {

/// A copy, a fill or a prefetch. Any other operation adds no step.
void enqueue_transfer(const sycl::detail::operation& work, opencl_device& device, command_end& end);

}  // namespace cohort::opencl
