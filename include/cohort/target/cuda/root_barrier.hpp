// NVIDIA: the barrier across a whole cooperative launch.
//
// A few work-items speak for each work-group. Their release covers the group's writes, and their acquire the
// group's reads, because a work-group barrier stands on each side.
#pragma once

#include <cohort/target/bits.hpp>
#include <cohort/target/cuda/atomics.hpp>
#include <cohort/target/cuda/root_state.hpp>
#include <cohort/target/cuda/work_group.hpp>

namespace cohort::target {

struct root_group_state {
  std::uint32_t barriers;  ///< How many this work-group has arrived at.
  std::uint32_t absent;    ///< A bit for each of the usual speakers that has returned, or never existed.
  std::uint32_t returned;
  std::uint32_t stand_in;
};

COHORT_PRIMITIVE root_group_state& root_state() { return work_group_scratch<root_group_state>(); }

COHORT_PRIMITIVE std::uint32_t root_group_count() { return static_cast<std::uint32_t>(work_group_count()); }

/// Up to here each group adds to every copy and waits for no answer, which takes one trip to the cache.
/// Beyond, that is too many additions to one address, and a second trip through a team's counter is faster.
inline constexpr std::uint32_t max_groups_without_teams = 800;

COHORT_PRIMITIVE bool uses_teams() { return root_group_count() > max_groups_without_teams; }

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
  root_group_state& state = root_state();
  if (local_linear_id() < root_counters::copy_count) {
    atomic_fetch<operation::bit_or>(&state.absent, 1U << local_linear_id(), relaxed,
                                    memory_scope::work_group);
  }
  if (atomic_fetch<operation::plus>(&state.returned, 1U, memory_order::acq_rel, memory_scope::work_group) !=
      work_group_size() - 1) {
    return;
  }
  const std::uint64_t departure =
      std::uint64_t{atomic_load(&state.barriers, relaxed, memory_scope::work_group)} << 32 |
      group_linear_id();
  atomic_fetch<operation::maximum>(&this_launch().root->first_departure, ~departure, relaxed,
                                   memory_scope::device);
}

COHORT_PRIMITIVE void end_work_item() {
  asm volatile("exit;" ::: "memory");
  __builtin_unreachable();
}

COHORT_PRIMITIVE void require_root_sync() {
  if (this_launch().root != nullptr) return;
  report_fault(fault_kind::root_sync_missing);
  end_work_item();
}

// `inc` and `.global` are spelled out: ptxas would wrap an `add` in code that merges the lanes' additions,
// and look up a generic address, and here every cycle is on the critical path.

inline constexpr std::uint32_t all_copies = (1U << root_counters::copy_count) - 1;

COHORT_PRIMITIVE void raise_copies(std::uint32_t which) {
  fence(memory_order::acq_rel, memory_scope::device);
#pragma unroll
  for (std::uint32_t i = 0; i < root_counters::copy_count; ++i) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p red.relaxed.gpu.global.inc.u32 [%0], -1; }" ::"l"(
                     &this_launch().root->copies[i].value),
                 "r"(which & 1U << i)
                 : "memory");
  }
}

/// Arrives in the group's team. The last to do so passes on what the others released.
COHORT_PRIMITIVE bool is_last_of_team(std::uint32_t barrier) {
  constexpr std::uint32_t teams = root_counters::team_count;
  const auto team = static_cast<std::uint32_t>(group_linear_id()) % teams;
  std::uint32_t before;
  asm volatile("atom.release.gpu.global.inc.u32 %0, [%1], -1;"
               : "=r"(before)
               : "l"(&this_launch().root->teams[team].value)
               : "memory");
  return before + 1 == barrier * ((root_group_count() + teams - 1 - team) / teams);
}

/// Returns whether `*count` reached `goal`. It compares the difference, which stays right when the counter
/// wraps.
COHORT_PRIMITIVE bool poll_for_a_while(const std::uint32_t* count, std::uint32_t goal) {
  std::int32_t lead;
  asm volatile(
      "{ .reg .pred again; .reg .u32 polls; mov.u32 polls, 256;\n"
      "poll: .pragma \"nounroll\";\n"
      "ld.relaxed.gpu.global.u32 %0, [%1]; sub.u32 polls, polls, 1; setp.ne.u32 again, polls, 0;\n"
      "sub.s32 %0, %0, %2; setp.lt.and.s32 again, %0, 0, again; @again bra poll; }"
      : "=&r"(lead)
      : "l"(count), "r"(goal)
      : "memory");
  return lead >= 0;
}

/// If a work-group has returned without reaching the barrier, this reports it and ends the speaker. The
/// others go on, and each that then speaks ends likewise, so the launch always drains.
COHORT_PRIMITIVE void await_arrivals(std::uint32_t barrier) {
  root_counters& root = *this_launch().root;
  const std::uint32_t* const count = &root.copies[group_linear_id() % root.copy_count].value;
  const std::uint32_t goal = barrier * (uses_teams() ? root.team_count : root_group_count());
  while (!poll_for_a_while(count, goal)) [[unlikely]] {
    const std::uint64_t departure =
        ~atomic_load(&root.first_departure, memory_order::relaxed, memory_scope::device);
    if (departure == ~std::uint64_t{0} || static_cast<std::uint32_t>(departure >> 32) == barrier) continue;
    report_fault(fault_kind::group_left_root_barrier, departure);
    note_return();
    end_work_item();
  }
#if COHORT_CUDA_ARCH >= 900
  asm volatile("fence.acquire.gpu;" ::: "memory");
#else
  atomic_load(count, memory_order::acquire,
              memory_scope::device);  // Cheaper than the only fence there, which also releases.
#endif
}

/// The part of a barrier that one work-item does for its group.
template <bool Arrives, bool Waits>
COHORT_PRIMITIVE void speak(std::uint32_t passed, std::uint32_t absent) {
  const std::uint32_t barrier = passed + (Arrives ? 1 : 0);
  if (Arrives && (uses_teams() || absent != 0)) [[unlikely]] {
    const std::uint32_t copies = !uses_teams() ? absent : is_last_of_team(barrier) ? all_copies : 0;
    if (copies != 0) raise_copies(copies);
  }
  root_state().barriers = barrier;
  if (Waits) await_arrivals(barrier);
}

/// Arrives, waits, or both. The first work-items raise a copy each, in one instruction, and the very first
/// speaks.
template <bool Arrives, bool Waits>
COHORT_PRIMITIVE void meet_root() {
  require_root_sync();
  root_group_state& state = root_state();
  const std::uint32_t own = local_linear_id();
  work_group_barrier();
  if (Arrives && !uses_teams() && own < root_counters::copy_count) {
    asm volatile("red.release.gpu.global.inc.u32 [%0], -1;" ::"l"(&this_launch().root->copies[own].value)
                 : "memory");
  }
  // What follows overlaps the additions' way to the cache.
  const std::uint32_t absent = state.absent;
  std::uint32_t speaker = 0;
  if ((absent & 1) != 0) [[unlikely]] {
    atomic_exchange(&state.stand_in, own, memory_order::relaxed, memory_scope::work_group);
    work_group_barrier();
    speaker = state.stand_in;
  }
  if (own == speaker) speak<Arrives, Waits>(state.barriers, absent);
  if (Waits) work_group_barrier();
}

COHORT_PRIMITIVE void root_barrier() { meet_root<true, true>(); }
COHORT_PRIMITIVE void root_arrive() { meet_root<true, false>(); }
COHORT_PRIMITIVE void root_wait() { meet_root<false, true>(); }

/// How many root barriers this work-group has passed.
COHORT_PRIMITIVE std::uint32_t root_barriers_passed() {
  require_root_sync();
  return root_state().barriers;
}

/// How many work-items of the group are left. Only between two work-group barriers, where none can return.
COHORT_PRIMITIVE std::uint32_t root_items_left() {
  require_root_sync();
  return work_group_size() - root_state().returned;
}

/// Runs the body of a root-synchronised kernel.
template <class Body>
COHORT_PRIMITIVE void take_part_in_root(const Body& body) {
  if (this_launch().root == nullptr) end_work_item();  // It never is; this spares every barrier the test.
  if (local_linear_id() == 0)
    root_state() = {0, all_copies & ~low_bits<std::uint32_t>(work_group_size()), 0, 0};
  work_group_barrier();
  body();
  note_return();
}

}  // namespace cohort::target
