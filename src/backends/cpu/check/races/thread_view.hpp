// All that a worker needs for the common access.
#pragma once

#include "backends/cpu/check/races/launch_state.hpp"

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

/// Too large for thread-local storage, of which a library that is loaded with dlopen gets very little.
struct thread_tables {
  static constexpr std::size_t cache_size = 128;

  access_run runs[64];
  cached_page cache[cache_size];
};

struct thread_view {
  barrier_order order{};
  std::uintptr_t entry = 0;
  std::size_t entry_bytes = 0;
  std::uintptr_t launch_info = 0;
  call_tree* places = nullptr;
  group_order* group = nullptr;
  launch_state* launch = nullptr;
  stack_finder find_stack = nullptr;

  bool has_seen_race = false;

  std::uint64_t open_runs = 0;  ///< A bit for each.
  thread_tables* tables;        ///< Threads that have run no kernel share blank ones, which they only read.

  static std::size_t run_index(std::uintptr_t code) { return code / 8 % 64; }
  cached_page& cached(std::uintptr_t number) const {
    constexpr std::size_t size = thread_tables::cache_size;
    return tables->cache[(number ^ number / size) % size];
  }
};

[[gnu::tls_model("initial-exec")]] extern constinit thread_local thread_view view;

void examine_run(const access_run& run);
void close_open_runs();
/// Comes before anything that changes `view.order` or what the running work-group knows.
inline void catch_up() {
  if (view.open_runs != 0) close_open_runs();
}

}  // namespace cohort::check
