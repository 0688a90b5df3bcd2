// Local memory whose size is a property of the launch, as CUDA's `extern __shared__`.
#pragma once

#include <cohort/target/launch.hpp>
#include <sycl/ext/oneapi/kernel_properties.hpp>

namespace sycl::ext::oneapi::experimental {

/// The same uninitialised memory at every call, aligned to 128 bytes.
COHORT_PRIMITIVE void* get_work_group_scratch_memory() {
  return cohort::target::local_memory() +
         std::size_t{cohort::target::this_launch().scratch_offset} * cohort::target::local_memory_unit;
}

}  // namespace sycl::ext::oneapi::experimental
