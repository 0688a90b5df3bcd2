// CPU: what a worker thread knows about the work-item that it is running, and the scheduler's entry points.
#pragma once

#include <source_location>

#include <cohort/target/cpu/fiber_switch.hpp>
#include <cohort/target/types.hpp>

namespace cohort::target {

using lane_mask = std::uint64_t;
using call_site = std::source_location;

// Types of their own, so that compilers can tell that a kernel's stores leave these fields alone.
enum class item_index : std::uint32_t {};
enum class loop_state : std::uint32_t { running, interrupted };
enum class lane_count : std::uint32_t {};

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
  std::size_t local_size[3];
  std::size_t group_id[3];
  std::size_t group_count[3];
  std::byte* local_memory;
  const launch_info* launch;
  call_site site;  ///< Of the collective that the work-item is in.
};

inline constexpr std::uint32_t atomics_between_yields = 256;

// Fibers never change threads, so the address holds across a collective.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local worker_state worker{};

/// Computes a collective for everyone, once all have come. A work-item that is absent has a null request.
using resolver = void (*)(void* const* requests, std::uint32_t count);

namespace scheduler {

/// The fiber to run while the caller waits, or null if it need not, and where to keep the caller's context.
struct [[nodiscard]] handover {
  void* context;
  void** save;
};

COHORT_PRIMITIVE void wait(handover next) {
  if (next.context == nullptr) return;
  const call_site site = worker.site;  // A collective may wait more than once.
  switch_fiber(next.context, next.save);
  worker.site = site;
}

/// Waits for the lanes of `members` that have not returned. Requests are indexed by lane.
handover meet_lanes(lane_mask members, resolver resolve, void* request);
/// Waits for the work-items that have not returned. Requests are indexed by local linear id.
handover meet_work_group(resolver resolve, void* request);
/// Waits until no other lane can still get to `worker.site`, and tells which did.
handover converge(lane_mask* lanes);
/// Lets other work-items run.
handover yield();
handover root_barrier();
handover root_arrive();
handover root_wait();

std::uint32_t root_barriers_passed();
void* work_group_scratch(const void* key, std::size_t bytes, std::size_t alignment);
/// Ends the launch with an error.
[[noreturn]] void refuse(const char* reason);

}  // namespace scheduler

}  // namespace cohort::target
