// CPU: what a worker thread knows about the work-item that it is running.
#pragma once

#include <source_location>

#include <cohort/target/cpu/fiber_switch.hpp>
#include <cohort/target/cpu/markers.hpp>

namespace cohort::target {

using lane_mask = std::uint64_t;
using call_site = std::source_location;

// Types of their own, so that compilers can tell that a kernel's stores leave these fields alone.
enum class item_index : std::uint32_t {};
enum class loop_state : std::uint32_t { running, interrupted };
enum class lane_count : std::uint32_t {};
enum class check_state : std::uint32_t { off, on };

#ifdef COHORT_WITH_RACES
inline constexpr bool is_built_for_races = true;
#else
inline constexpr bool is_built_for_races = false;
#endif

#ifdef COHORT_WITH_CHECK
inline constexpr bool is_built_for_check = true;
#else
inline constexpr bool is_built_for_check = false;
#endif

enum class stop_kind : std::uint32_t {
  lane_meeting,
  work_group_meeting,
  root_barrier,
  root_arrive,
  root_wait,
  kernel_end,
  sub_group_shuffle,
  cluster_barrier,
  cluster_arrive,
  cluster_wait,
  work_group_arrive,
  work_group_wait
};

COHORT_PRIMITIVE bool is_of_lanes(stop_kind kind) {
  return kind == stop_kind::lane_meeting || kind == stop_kind::sub_group_shuffle;
}

/// Why a work-item stops running. Those with equal reasons wait for the same thing.
struct stop_reason {
  stop_kind kind;
  resolver resolve = nullptr;
  std::uint64_t which = 0;  ///< The members of a lane meeting, or the place of a shuffle.

  /// The first two in one word. No resolver is so short that the sums of two could be equal.
  COHORT_PRIMITIVE std::uintptr_t key() const {
    return reinterpret_cast<std::uintptr_t>(resolve) + static_cast<std::uintptr_t>(kind);
  }
};

/// Direct handoff. Neighbouring lanes mostly stop for the same reason, one after another. So the scheduler
/// lines them up, and each that stops as expected switches straight to the next. The scheduler catches up
/// when one does not.
struct handoff_state {
  item_index last;  ///< The work-item with nobody lined up after it. Zero if there is no handoff.
  stop_reason expected;
  std::uintptr_t expected_key;
  fiber_context* contexts;  ///< By local linear id, and one more, so that a handoff can look ahead.
};

struct local_id_table;

struct worker_state {
  item_index item;  ///< The local linear id.
  /// Work-items run in a plain loop until one has to wait. The scheduler then starts the rest elsewhere.
  loop_state loop;
  lane_count width = lane_count{1};
  std::uint32_t group_size;  ///< The last work-group of a plain range may be short.
  std::uint32_t end;         ///< Where the loop stops.
  std::uint32_t atomics_until_yield;
  std::uint32_t first_slot;  ///< Of the sub-groups resident on this worker, the first of this work-group.
  std::uint32_t slot_bound = 1;
  std::uint32_t lane_bound = 1;
  check_state checks;
  handoff_state handoff;
  void** requests;  ///< By local linear id. For a handoff, and for vector code.
  std::size_t local_size[3];
  std::size_t group_id[3];
  std::size_t group_count[3];
  cluster_place cluster;
  std::byte* local_memory;
  const launch_info* launch;
  const local_id_table* local_ids;  ///< Only for vector code.
  call_site site;                   ///< Of the collective that the work-item is in.
  /// A seeded schedule makes up its own core ids. The bound is zero in any other.
  std::uint32_t simulated_core;
  std::uint32_t simulated_core_bound;
  /// For the race detector, whose hooks are told only an atomic operation's order.
  memory_scope atomic_scope = memory_scope::system;
};

inline constexpr std::uint32_t atomics_between_yields = 256;

// Fibers never change threads, so the address holds across a collective.
[[gnu::tls_model("initial-exec"),
  gnu::visibility("default")]] extern constinit thread_local worker_state worker asm(COHORT_WORKER_SYMBOL);

/// Lets the plugin see that `count` is whole vectors.
COHORT_PRIMITIVE std::uint32_t in_whole_vectors([[maybe_unused]] std::uint32_t count) {
  if constexpr (marker::may_be_vector_code) count &= 0 - marker::lane_count();
  return count;
}

COHORT_PRIMITIVE std::uint32_t local_linear_id() {
  COHORT_IF_VECTOR_CODE {
    const std::uint32_t first = marker::first_item();
    const bool may_follow_short_row =
        (marker::stays_in_row() && !marker::is_regular()) || marker::stays_in_range_row();
    return (may_follow_short_row ? first : in_whole_vectors(first)) + marker::lane();
  }
  return static_cast<std::uint32_t>(worker.item);
}

COHORT_PRIMITIVE std::uint32_t sub_group_width() {
  COHORT_IF_VECTOR_CODE {
    if (marker::is_sub_group()) return marker::lane_count();
  }
  return static_cast<std::uint32_t>(worker.width);
}

}  // namespace cohort::target
