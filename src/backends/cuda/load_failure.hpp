// Why the driver would not load a kernel's code.
#pragma once

#include "backends/cuda/cuda_device.hpp"

namespace cohort::cuda {

/// Throws errc::kernel_not_supported, with the cause and the remedy, if the kernel's code is at fault, and
/// otherwise what check() does.
void check_loaded(CUresult result, const runtime::kernel_record& kernel, const cuda_device& gpu);

}  // namespace cohort::cuda
