// All that a worker needs for the common access, without following a pointer.
#pragma once

#include "check/races/launch_state.hpp"

namespace cohort::check {

class group_order;

/// The running work-group, as far as its barriers order it.
struct barrier_order {
  cell stamp;         ///< The group and its time.
  cell group_start;   ///< The group at time zero.
  cell barrier_span;  ///< From there to its last barrier.
  cell agent_mask;
  bool is_whole;  ///< Nothing else orders the group's accesses.

  /// A work-item's own accesses, and those of its work-group before the last barrier.
  bool is_before(cell earlier, cell now) const {
    return earlier == 0 || earlier - group_start < barrier_span || ((earlier ^ now) & agent_mask) == 0;
  }
  /// Of three concurrent accesses, the two that are farthest apart are kept: whatever a barrier orders after
  /// both is after the third too.
  bool is_farther(cell now, cell first, cell second) const {
    return ((now ^ first) & agent_mask) > ((second ^ first) & agent_mask);
  }
};

/// Consecutive work-items that access consecutive elements from one place, as most do. They are only counted,
/// and examined together before the next synchronisation: until then their order makes no difference.
struct alignas(32) access_run {
  std::uintptr_t code;
  std::uintptr_t origin;  ///< Where the element of work-item 0 would be.
  std::uint32_t chain;
  std::uint32_t end;
  std::uint32_t first;
  std::uint16_t size;
  bool writes;
};

struct cached_page {
  std::uintptr_t number;
  shadow_page* page;  ///< Null for a page of a stack, which is private.
};

struct thread_view {
  barrier_order order;
  std::uintptr_t entry;
  std::size_t entry_bytes;
  std::uintptr_t launch_info;
  call_tree* places;
  group_order* group;
  launch_state* launch;
  const cpu::stack_pool* stacks;

  std::uint64_t open_runs;  ///< A bit for each.
  access_run runs[64];
  static constexpr std::size_t cache_size = 128;
  cached_page cache[cache_size];

  static std::size_t run_index(std::uintptr_t code) { return code / 8 % 64; }
  cached_page& cached(std::uintptr_t number) { return cache[(number ^ number / cache_size) % cache_size]; }
};

[[gnu::tls_model("initial-exec")]] inline constinit thread_local thread_view view{};

void close_open_runs();
/// Comes before anything that changes `view.order` or what the running work-group knows.
inline void catch_up() {
  if (view.open_runs != 0) close_open_runs();
}

}  // namespace cohort::check
