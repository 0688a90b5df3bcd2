// Turns a kernel's command into the driver's launches.
#pragma once

#include "backends/cuda/stream.hpp"

namespace cohort::cuda {

/// Where launches go.
struct launch_site {
  /// Inside its add().
  static launch_site in(stream& chosen);

  CUstream handle;
  kernel_memory& memory;
  bool is_captured;  ///< They are recorded, and so cannot be timed.
  bool may_start_early;
  bool follows_wait;
  graph_choices* of_graph = nullptr;  ///< Receives the code that each would best run, if they are a graph's.
};

void enqueue_kernel(const sycl::detail::operation& work, runtime::launch_plan& plan, cuda_device& gpu,
                    const launch_site& site);

}  // namespace cohort::cuda
