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

/// Why a GPU, or any GPU, is not on offer.
struct obstacle {
  std::string reason;
  bool is_fault;  ///< Something is broken. If not, the machine may simply have no GPU.
};

inline constexpr const char* no_gpu_shown = "the NVIDIA driver shows no GPU; look at CUDA_VISIBLE_DEVICES";

struct gpu_search {
  std::vector<gpu> gpus;
  std::string why_none;
};

/// Starts the driver on first use. A machine with no driver has no GPUs, which is no error.
const gpu_search& find_gpus();

}  // namespace cohort::cuda
