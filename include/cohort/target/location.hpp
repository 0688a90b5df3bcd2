// The execution-location primitives of this compiler pass. Unlike the other primitives, these also cover
// targets that only other people's compilers reach.
#pragma once

#include <cstdint>

#include <cohort/target/qualifiers.hpp>

#if defined(__HIP__) || (defined(__SYCL_DEVICE_ONLY__) && defined(__AMDGCN__))
#include <cohort/target/location/amd.hpp>
#elif COHORT_TARGET_CUDA
#include <cohort/target/location/cuda.hpp>
#elif defined(__SYCL_NATIVE_CPU__) && defined(__SYCL_DEVICE_ONLY__)
#error "<cohort/location.hpp> does not cover DPC++'s native_cpu target: use -fsycl-targets=spir64_x86_64"
#elif defined(__SYCL_DEVICE_ONLY__)
#include <cohort/target/location/spirv.hpp>
#else
#include <cohort/target/location/cpu.hpp>
#endif

#if COHORT_IN_DPCPP
// DPC++ keeps its `khr` in an inline namespace, and a second one beside it would be ambiguous. With this
// declared, `namespace sycl::khr` extends that one, whichever header comes first.
namespace sycl {
inline namespace _V1 {
namespace khr {}
}  // namespace _V1
}  // namespace sycl
#endif

namespace cohort::target {

// A level that a target cannot read has a function that refuses to compile, so only the chosen one is named.
template <int Level>
COHORT_PRIMITIVE std::uint32_t location_id() {
  if constexpr (Level == 0) return sub_device_id();
  if constexpr (Level == 1) return core_id();
  if constexpr (Level == 2) return slot_id();
  if constexpr (Level == 3) return core_lane_id();
}

template <int Level>
COHORT_PRIMITIVE std::uint32_t location_range() {
  if constexpr (Level == 0) return sub_device_range();
  if constexpr (Level == 1) return core_range();
  if constexpr (Level == 2) return slot_range();
  if constexpr (Level == 3) return core_lane_range();
}

}  // namespace cohort::target
