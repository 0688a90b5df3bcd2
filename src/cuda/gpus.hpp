// The NVIDIA GPUs of this machine.
#pragma once

#include <string>
#include <vector>

#include "runtime/device.hpp"

namespace cohort::cuda {

struct gpu {
  runtime::device* handle;
  int architecture;  ///< 90 for sm_90.
};

struct gpu_search {
  std::vector<gpu> gpus;
  std::string why_none;
};

/// Starts the driver on first use. A machine with no driver has no GPUs, which is no error.
const gpu_search& find_gpus();

}  // namespace cohort::cuda
