// Execution locations and clocks on a Linux CPU. glibc answers these from the vDSO or from memory that the
// kernel keeps current, so a read makes no system call.
#pragma once

#include <sched.h>

#include <cstdint>
#include <cstdio>
#include <ctime>

#include <cohort/target/common/qualifiers.hpp>

// Cohort's kernels are C++20, and never DPC++'s. Other builds have no use for the workers' state.
#if __cplusplus >= 202002L && !COHORT_IN_DPCPP
#define COHORT_MAY_RUN_ON_WORKER 1
#include <cohort/target/cpu/state.hpp>
#else
#define COHORT_MAY_RUN_ON_WORKER 0
#endif

namespace cohort::target {

/// One more than the last number in a sysfs list such as "0-3,8-11", or `otherwise` if there is no such file.
inline std::uint32_t bound_of_id_list(const char* path, std::uint32_t otherwise) {
  std::FILE* const file = std::fopen(path, "re");
  if (file == nullptr) return otherwise;
  std::uint32_t last = 0;
  for (int c = std::fgetc(file); c != EOF && c != '\n'; c = std::fgetc(file)) {
    last = c >= '0' && c <= '9' ? last * 10 + static_cast<std::uint32_t>(c - '0') : 0;
  }
  std::fclose(file);
  return last + 1;
}

inline std::uint32_t sub_device_id() {
  unsigned node = 0;
  getcpu(nullptr, &node);
  return node;
}

// To --check, the statics below would be the host's memory in a kernel.
#if defined(COHORT_WITH_RACES) && defined(__clang__)
#define COHORT_UNCHECKED __attribute__((disable_sanitizer_instrumentation))
#else
#define COHORT_UNCHECKED
#endif

COHORT_UNCHECKED inline std::uint32_t sub_device_range() {
  // A kernel built without NUMA has no list, and one node.
  static const std::uint32_t range = bound_of_id_list("/sys/devices/system/node/possible", 1);
  return range;
}

inline std::uint32_t processor_id() { return static_cast<std::uint32_t>(sched_getcpu()); }

COHORT_UNCHECKED inline std::uint32_t processor_range() {
  static const std::uint32_t range = bound_of_id_list("/sys/devices/system/cpu/possible", CPU_SETSIZE);
  return range;
}

// A thread outside any kernel is one slot of one lane. Always inlined, so that a program may hold both forms.
#if COHORT_MAY_RUN_ON_WORKER
#ifdef COHORT_WITH_PLUGIN
COHORT_PRIMITIVE const worker_state& own_worker() { return worker; }
COHORT_PRIMITIVE std::uint32_t own_item() { return local_linear_id(); }
COHORT_PRIMITIVE std::uint32_t own_width() { return sub_group_width(); }
#else
/// Weak, since a program may take these queries and link no runtime.
[[gnu::weak, gnu::const]] const worker_state* worker_of_this_thread();

COHORT_PRIMITIVE const worker_state& own_worker() {
  static constexpr worker_state outside_kernels{};
  return &worker_of_this_thread != nullptr ? *worker_of_this_thread() : outside_kernels;
}
COHORT_PRIMITIVE std::uint32_t own_item() { return static_cast<std::uint32_t>(own_worker().item); }
COHORT_PRIMITIVE std::uint32_t own_width() { return static_cast<std::uint32_t>(own_worker().width); }
#endif
COHORT_PRIMITIVE std::uint32_t core_range() {
  return own_worker().simulated_core_bound != 0 ? own_worker().simulated_core_bound : processor_range();
}
COHORT_PRIMITIVE std::uint32_t core_id() {
  return own_worker().simulated_core_bound != 0 ? own_worker().simulated_core : processor_id();
}
COHORT_PRIMITIVE std::uint32_t core_lane_range() { return own_worker().lane_bound; }
COHORT_PRIMITIVE std::uint32_t core_lane_id() { return own_item() % own_width(); }
COHORT_PRIMITIVE std::uint32_t slot_range() { return own_worker().slot_bound; }
COHORT_PRIMITIVE std::uint32_t slot_id() { return own_worker().first_slot + own_item() / own_width(); }
#else
COHORT_PRIMITIVE std::uint32_t core_range() { return processor_range(); }
COHORT_PRIMITIVE std::uint32_t core_id() { return processor_id(); }
COHORT_PRIMITIVE std::uint32_t core_lane_range() { return 1; }
COHORT_PRIMITIVE std::uint32_t core_lane_id() { return 0; }
COHORT_PRIMITIVE std::uint32_t slot_range() { return 1; }
COHORT_PRIMITIVE std::uint32_t slot_id() { return 0; }
#endif
#undef COHORT_MAY_RUN_ON_WORKER

/// Nanoseconds, the same on every processor.
inline std::uint64_t device_clock() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<std::uint64_t>(now.tv_sec) * 1'000'000'000 + static_cast<std::uint64_t>(now.tv_nsec);
}

inline std::uint64_t core_clock() { return device_clock(); }

}  // namespace cohort::target
