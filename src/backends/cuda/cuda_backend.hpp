// NVIDIA's GPUs, through the CUDA driver.
#pragma once

#include "runtime/backend.hpp"

namespace cohort::cuda {

std::unique_ptr<runtime::backend> make_backend();

}  // namespace cohort::cuda
