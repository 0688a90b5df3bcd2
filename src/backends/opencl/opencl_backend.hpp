// The back end for SPIR-V: Intel's GPUs, and Intel's runtime for CPUs.
#pragma once

#include "runtime/backend.hpp"

namespace cohort::opencl {

std::unique_ptr<runtime::backend> make_backend();

/// Starts the drivers. GPUs come first, and those with memory of their own before the others.
runtime::device_search find_devices();

}  // namespace cohort::opencl
