// Device functions whose generated code test_location.py reads. Nothing here runs.
#include <cstddef>

#include <cohort/location.hpp>

#ifdef __HIP__
// What the host pass takes from HIP's headers, which the tests do without.
struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, std::size_t, void*);
#endif

#if defined(__HIP__) || defined(__CUDA__) || defined(__CUDACC__)
#define PROBE extern "C" __attribute__((global)) void
#elif COHORT_IN_DPCPP
#define PROBE extern "C" SYCL_EXTERNAL void
#elif defined(__SYCL_DEVICE_ONLY__)
#define PROBE extern "C" [[clang::sycl_external]] void
#else
#define PROBE extern "C" void
#endif

using sycl::khr::execution_location_id;
using sycl::khr::execution_location_range;
using level = sycl::khr::execution_locations;

PROBE lane(std::uint32_t* out) { *out = execution_location_id<level::core_lane>(); }
PROBE lane_range(std::uint32_t* out) { *out = execution_location_range<level::core_lane>(); }

#ifndef ONLY_LANES
PROBE sub_device(std::uint32_t* out) { *out = execution_location_id<level::sub_device>(); }
PROBE core(std::uint32_t* out) { *out = execution_location_id<level::device_core>(); }
PROBE slot(std::uint32_t* out) { *out = execution_location_id<level::core_slot>(); }

PROBE sub_device_range(std::uint32_t* out) { *out = execution_location_range<level::sub_device>(); }
PROBE core_range(std::uint32_t* out) { *out = execution_location_range<level::device_core>(); }
PROBE slot_range(std::uint32_t* out) { *out = execution_location_range<level::core_slot>(); }

// No store comes between the reads in these, so only the reads themselves can keep them apart.
PROBE core_twice(std::uint32_t* out) {
  const std::uint32_t first = execution_location_id<level::device_core>();
  *out = first ^ execution_location_id<level::device_core>();
}

PROBE core_in_loop(std::uint32_t* out, std::uint32_t rounds) {
  std::uint32_t hash = 0;
#pragma unroll 1
  for (std::uint32_t i = 0; i < rounds; ++i) hash = hash * 31 + execution_location_id<level::device_core>();
  *out = hash;
}

PROBE core_clock_twice(std::uint64_t* out) {
  const std::uint64_t start = cohort::target::core_clock();
  *out = cohort::target::core_clock() - start;
}

#ifndef NO_DEVICE_CLOCK
PROBE device_clock_twice(std::uint64_t* out) {
  const std::uint64_t start = cohort::target::device_clock();
  *out = cohort::target::device_clock() - start;
}
#endif
#endif
