#pragma once

#define SYCL_EXT_COHORT_BACKEND_CPU 1
#define SYCL_EXT_ONEAPI_BACKEND_CUDA 1

namespace sycl {

/// No device has one of the last three. Programs compare with them.
enum class backend { ext_cohort_cpu, ext_oneapi_cuda, opencl, ext_oneapi_level_zero, ext_oneapi_hip };

}  // namespace sycl
