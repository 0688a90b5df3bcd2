// NVIDIA: what a work-group knows about its part in a root-synchronised launch, and how it leaves one.
#pragma once

#include <cohort/target/common/bits.hpp>
#include <cohort/target/cuda/atomics.hpp>
#include <cohort/target/cuda/overrides.hpp>
#include <cohort/target/cuda/root_state.hpp>
#include <cohort/target/cuda/work_group.hpp>

namespace cohort::target {

/// In a large launch, runs of work-groups gather in teams first.
struct root_team_place {
  std::uint32_t id;
  std::uint32_t first_group;
  std::uint32_t size;
};

/// It is in local memory, and has even what never changes: a compiler would keep that in scarce registers.
struct alignas(16) root_group_state {
  const std::uint32_t* polled;  ///< The group's copy of the counter.
  std::uint32_t arrivals;       ///< What a barrier adds to that: the number of groups, or of teams.
  std::uint32_t barriers;       ///< How many this work-group has arrived at.

  std::uint32_t absent;  ///< A bit for each lane of the first sub-group that has returned, or never existed.
  std::uint32_t items_left;
  std::uint32_t group;
  std::uint32_t bank_bytes;

  root_team_place team;
  std::uint32_t stand_in;
};

COHORT_PRIMITIVE root_group_state& root_state() { return work_group_scratch<root_group_state>(); }

COHORT_PRIMITIVE std::uint32_t root_group_count() { return static_cast<std::uint32_t>(work_group_count()); }

/// Up to here each group adds to every copy and waits for no answer, which takes one trip to the cache.
/// Beyond, that is too many additions to one address, and a second trip through a team's counter is faster.
inline constexpr std::uint32_t max_groups_without_teams = 800;

COHORT_PRIMITIVE bool uses_teams() { return root_group_count() > max_groups_without_teams; }

COHORT_PRIMITIVE void start_root_state() {
  root_group_state& state = root_state();
  const auto group = static_cast<std::uint32_t>(group_linear_id());
  const std::uint32_t groups = root_group_count();
  state.polled = &this_launch().root->copies[group % root_counters::copy_count].value;
  state.arrivals = groups;
  state.absent = ~low_bits<std::uint32_t>(work_group_size());
  state.barriers = 0;
  state.items_left = work_group_size();
  state.group = group;
  state.bank_bytes = groups * std::uint32_t{max_root_value_bytes};
  if (!uses_teams()) return;
  const std::uint32_t full = (groups - 1) / root_counters::team_count + 1;
  const std::uint32_t first = group / full * full;
  state.team = {group / full, first, groups - first < full ? groups - first : full};
  state.arrivals = (groups - 1) / full + 1;
}

COHORT_PRIMITIVE void report_fault(fault_kind kind, std::uint64_t detail = 0) {
  volatile fault_report& report = *this_launch().fault;
  report.group = static_cast<std::uint32_t>(detail);
  report.barriers_passed = static_cast<std::uint32_t>(detail >> 32);
  report.kernel = this_launch().kernel;
  fence(memory_order::release, memory_scope::system);
  report.kind = kind;
}

/// Tells the other groups once the last work-item of this one has returned.
COHORT_PRIMITIVE void note_return() {
  constexpr auto relaxed = memory_order::relaxed;
  constexpr auto own_group = memory_scope::work_group;
  root_group_state& state = root_state();
  if (local_linear_id() < sub_group_width())
    atomic_fetch<operation::bit_or>(&state.absent, 1U << local_linear_id(), relaxed, own_group);
  if (atomic_fetch<operation::plus>(&state.items_left, ~0U, memory_order::acq_rel, own_group) != 1) return;
  const std::uint64_t departure =
      std::uint64_t{atomic_load(&state.barriers, relaxed, own_group)} << 32 | state.group;
  atomic_fetch<operation::maximum>(&this_launch().root->first_departure, ~departure, relaxed,
                                   memory_scope::device);
}

/// It is not marked as never returning, so that the plugin sees the paths around it join.
COHORT_ASSEMBLY(give_up)
COHORT_PRIMITIVE void give_up() { asm volatile("exit;" ::: "memory"); }

COHORT_PRIMITIVE void require_root_sync() {
  if (this_launch().root != nullptr) return;
  report_fault(fault_kind::root_sync_missing);
  give_up();
}

COHORT_PRIMITIVE std::uint32_t root_barriers_passed() {
  require_root_sync();
  return root_state().barriers;
}

COHORT_PRIMITIVE std::uint32_t root_items_left() {
  require_root_sync();
  return root_state().items_left;
}

template <class Body>
COHORT_PRIMITIVE void take_part_in_root(const Body& body) {
  if (this_launch().root == nullptr) return;  // It never is; this spares every barrier the test.
  if (local_linear_id() == 0) start_root_state();
  work_group_barrier();
  body();
  note_return();
}

}  // namespace cohort::target
