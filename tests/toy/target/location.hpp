// Where a work-item runs: the toy has one core, with a slot for each sub-group. The contract is
// <cohort/target/location.hpp>.
#pragma once

#include <chrono>

#include "work_item.hpp"

namespace cohort::target {
inline namespace toy {

inline std::uint32_t sub_device_id() { return 0; }
inline std::uint32_t sub_device_range() { return 1; }
inline std::uint32_t core_id() { return 0; }
inline std::uint32_t core_range() { return 1; }
inline std::uint32_t slot_id() { return this_work_item->local_linear_id / lanes_per_sub_group; }
inline std::uint32_t slot_range() { return max_work_group_size / lanes_per_sub_group; }
inline std::uint32_t core_lane_id() { return this_work_item->local_linear_id % lanes_per_sub_group; }
inline std::uint32_t core_lane_range() { return lanes_per_sub_group; }

inline std::uint64_t device_clock() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return static_cast<std::uint64_t>(std::chrono::nanoseconds(now).count());
}
inline std::uint64_t core_clock() { return device_clock(); }

}  // namespace toy
}  // namespace cohort::target
