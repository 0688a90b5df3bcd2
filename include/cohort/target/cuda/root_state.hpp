// NVIDIA: the memory that the root barrier shares with the runtime.
#pragma once

#include <cstdint>

namespace cohort::target {

/// A counter alone on its cache line, so that polling one does not slow the updates of another.
struct alignas(256) lone_counter {
  std::uint32_t value;
};

/// Zeroed before each root-synchronised launch.
struct root_counters {
  static constexpr std::uint32_t flag_count = 8;

  lone_counter arrivals;
  lone_counter flags[flag_count];
  /// The complement of (barriers passed << 32 | group) for the work-group that returned soonest.
  alignas(256) std::uint64_t first_departure;
};

enum class fault_kind : std::uint32_t { none, root_sync_missing, group_left_root_barrier };

/// Host memory in which a kernel says why it stopped. A trap would take the whole CUDA context with it.
struct fault_report {
  const void* kernel;
  fault_kind kind;
  std::uint32_t group;
  std::uint32_t barriers_passed;
};

}  // namespace cohort::target
