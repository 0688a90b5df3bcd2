// Required part: where a work-item runs, and the clocks. It needs only C++17, and other people's compilers
// take it alone, so some targets have no other part.
//
// docs/locations.md says what the levels are. A target defines an id and a range for each level, as
// location_id and location_range name them, and two clocks: `device_clock()` in nanoseconds, the same on
// every core, and `core_clock()` in any unit.
#pragma once

#include <cstdint>

#include <cohort/target/common/qualifiers.hpp>
#include <cohort/target/common/select.hpp>

#include COHORT_TARGET_PART(location.hpp)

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
