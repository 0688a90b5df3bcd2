// NVIDIA: the memory that the root barrier shares with the runtime.
#pragma once

#include <cstddef>
#include <cstdint>

#include <cohort/target/common/types.hpp>

namespace cohort::target {

/// Counters this far apart, 33 cache lines, fall to different slices of the L2 cache and are updated in
/// parallel.
struct alignas(128) lone_counter {
  std::uint32_t value;
  std::uint32_t gap[33 * 32 - 1];
};

/// Zeroed before each root-synchronised launch.
struct root_counters {
  static constexpr std::uint32_t copy_count = 8;
  static constexpr std::uint32_t team_count = 16;

  lone_counter copies[copy_count];  ///< Each counts every group or team, and an eighth poll it.
  lone_counter teams[team_count];   ///< In a large launch, groups gather in teams first.
  std::byte team_totals[2][team_count * max_root_value_bytes];  ///< Of a reduction, in two banks.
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
