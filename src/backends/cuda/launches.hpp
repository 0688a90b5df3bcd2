// From a planned kernel to the driver's launches.
#pragma once

#include "backends/cuda/stream.hpp"

namespace cohort::cuda {

/// Inside the stream's add().
void enqueue_kernel(const sycl::detail::operation& work, runtime::launch_plan& plan, cuda_device& gpu,
                    stream& chosen);

}  // namespace cohort::cuda
