#include "runtime/device.hpp"

namespace cohort::runtime {

std::vector<sycl::aspect> common_aspects() {
  using enum sycl::aspect;
  return {fp16,
          fp64,
          atomic64,
          queue_profiling,
          usm_device_allocations,
          usm_host_allocations,
          usm_shared_allocations,
          ext_oneapi_ballot_group,
          ext_oneapi_fixed_size_group,
          ext_oneapi_opportunistic_group,
          ext_oneapi_tangle_group,
          ext_oneapi_fragment,
          ext_oneapi_chunk,
          ext_oneapi_tangle,
          ext_oneapi_clock_sub_group,
          ext_oneapi_clock_work_group,
          ext_oneapi_clock_device,
          khr_execution_location_core,
          khr_execution_location_lane};
}

}  // namespace cohort::runtime
