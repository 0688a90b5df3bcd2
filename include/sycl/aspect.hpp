#pragma once

#include <type_traits>

namespace sycl {

enum class aspect : unsigned {
  cpu,
  gpu,
  accelerator,
  custom,
  emulated,
  host_debuggable,
  fp16,
  fp64,
  atomic64,
  image,
  online_compiler,
  online_linker,
  queue_profiling,
  usm_device_allocations,
  usm_host_allocations,
  usm_atomic_host_allocations,
  usm_shared_allocations,
  usm_atomic_shared_allocations,
  usm_system_allocations,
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
  khr_execution_location_lane,
};

/// These are for skipping code at compile time, so they err towards keeping it.
template <aspect Aspect>
struct any_device_has : std::bool_constant<Aspect != aspect::image && Aspect != aspect::online_compiler &&
                                           Aspect != aspect::online_linker> {};
template <aspect Aspect>
inline constexpr bool any_device_has_v = any_device_has<Aspect>::value;

template <aspect Aspect>
struct all_devices_have
    : std::bool_constant<Aspect == aspect::fp16 || Aspect == aspect::fp64 || Aspect == aspect::atomic64 ||
                         Aspect == aspect::queue_profiling || Aspect == aspect::usm_device_allocations ||
                         Aspect == aspect::usm_host_allocations || Aspect == aspect::usm_shared_allocations> {
};
template <aspect Aspect>
inline constexpr bool all_devices_have_v = all_devices_have<Aspect>::value;

namespace khr {
using sycl::aspect;
}

}  // namespace sycl
