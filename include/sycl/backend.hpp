#pragma once

#define SYCL_EXT_COHORT_BACKEND_CPU 1
#define SYCL_EXT_ONEAPI_BACKEND_CUDA 1

namespace sycl {

enum class backend { ext_cohort_cpu, ext_oneapi_cuda };

}  // namespace sycl
