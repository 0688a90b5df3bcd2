// Where the calling work-item is running.
//
// Ids are hints: they may have gaps, and may change while a kernel runs. Each is below its range, which may
// exceed the number of cores.
#pragma once

#include <cstdint>

#include <cohort/target/location.hpp>

#define SYCL_KHR_EXECUTION_LOCATION 1

#if COHORT_IN_DPCPP
// DPC++ keeps its `khr` in an inline namespace, and a second one beside it would be ambiguous. With this
// declared, `namespace sycl::khr` extends that one, whichever header comes first.
namespace sycl {
inline namespace _V1 {
namespace khr {}
}  // namespace _V1
}  // namespace sycl
#endif

namespace sycl::khr {

enum class execution_locations : int {
  sub_device,   ///< A die, a tile or a NUMA node.
  device_core,  ///< A multiprocessor, a compute unit or a logical processor; unique in the device.
  core_slot,    ///< A place for one sub-group in that core.
  core_lane,    ///< A lane of that slot.
};

/// Reads of an id that can change are never merged or moved out of a loop.
template <execution_locations Level>
COHORT_PRIMITIVE std::uint32_t execution_location_id() {
  return cohort::target::location_id<static_cast<int>(Level)>();
}

template <execution_locations Level>
COHORT_PRIMITIVE std::uint32_t execution_location_range() {
  return cohort::target::location_range<static_cast<int>(Level)>();
}

}  // namespace sycl::khr
