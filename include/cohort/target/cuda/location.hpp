// Execution locations and clocks on NVIDIA GPUs. Reads are volatile: a thread can move while it runs.
#pragma once

#include <cstdint>

#include <cohort/target/common/qualifiers.hpp>

namespace cohort::target {

#define COHORT_READ_REGISTER(function, name)               \
  COHORT_PRIMITIVE std::uint32_t function() {              \
    std::uint32_t value;                                   \
    asm volatile("mov.u32 %0, %%" name ";" : "=r"(value)); \
    return value;                                          \
  }
COHORT_READ_REGISTER(core_id, "smid")
COHORT_READ_REGISTER(core_range, "nsmid")
COHORT_READ_REGISTER(slot_id, "warpid")
COHORT_READ_REGISTER(slot_range, "nwarpid")
COHORT_READ_REGISTER(core_lane_id, "laneid")
#undef COHORT_READ_REGISTER

COHORT_PRIMITIVE std::uint32_t core_lane_range() { return 32; }
// PTX shows a GPU as one piece.
COHORT_PRIMITIVE std::uint32_t sub_device_id() { return 0; }
COHORT_PRIMITIVE std::uint32_t sub_device_range() { return 1; }

/// Nanoseconds, the same on every multiprocessor.
COHORT_PRIMITIVE std::uint64_t device_clock() {
  std::uint64_t time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time)::"memory");
  return time;
}

/// Cycles of this multiprocessor.
COHORT_PRIMITIVE std::uint64_t core_clock() {
  std::uint64_t time;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(time)::"memory");
  return time;
}

}  // namespace cohort::target
