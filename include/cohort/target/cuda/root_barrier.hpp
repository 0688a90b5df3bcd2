// NVIDIA: the barrier across a whole cooperative launch.
//
// The first sub-group speaks for each work-group. Its release covers the group's writes, and its acquire the
// group's reads, because a work-group barrier stands on each side.
#pragma once

#include <cohort/target/cuda/root_group_state.hpp>

// They came with PTX 8.6.
#if COHORT_CUDA_ARCH >= 900 && defined(COHORT_PTX_VERSION) && COHORT_PTX_VERSION >= 86
#define COHORT_HAS_ONE_WAY_FENCES 1
#else
#define COHORT_HAS_ONE_WAY_FENCES 0
#endif

namespace cohort::target {

/// Makes the caller's writes, and those that it has seen, visible before its next atomic.
COHORT_PRIMITIVE void release_to_device() {
#if COHORT_HAS_ONE_WAY_FENCES
  asm volatile("fence.release.gpu;" ::: "memory");
#else
  fence(memory_order::release, memory_scope::device);
#endif
}

COHORT_PRIMITIVE void raise_copy_if(bool raises, std::uint32_t copy) {
  asm volatile(
      "{ .reg .pred p; setp.ne.u32 p, %1, 0; @p red.relaxed.gpu.global.add.u32 [%0], 1; }" ::"l"(
          reinterpret_cast<std::uintptr_t>(this_launch().root->copies) + copy * sizeof(lone_counter)),
      "r"(std::uint32_t{raises})
      : "memory");
}

/// Follows the read of `count` that showed the others' arrival.
COHORT_PRIMITIVE void acquire_after([[maybe_unused]] const std::uint32_t* count) {
#if COHORT_HAS_ONE_WAY_FENCES
  asm volatile("fence.acquire.gpu;" ::: "memory");
#else
  // Cheaper than the only fence there, which also releases.
  atomic_load(count, memory_order::acquire, memory_scope::device);
#endif
}

/// Arrives in the group's team, after a release. The last to do so passes on what the others released.
COHORT_PRIMITIVE bool is_last_of_team() {
  const root_team_place team = root_state().team;
  std::uint32_t* const count = &this_launch().root->teams[team.id].value;
  // ptxas would wrap an `add` in code that merges the lanes' additions.
  std::uint32_t before;
  asm volatile("atom.relaxed.gpu.global.inc.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(count), "r"(team.size - 1)
               : "memory");
  if (before != team.size - 1) return false;
  acquire_after(count);
  return true;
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

/// If a work-group has returned without reaching the barrier, this reports it and ends the caller. The
/// others go on, and each that then speaks ends likewise, so the launch always drains.
COHORT_PRIMITIVE void await_arrivals(std::uint32_t barrier) {
  const std::uint32_t* const count = root_state().polled;
  const std::uint32_t goal = barrier * root_state().arrivals;
  while (!poll_for_a_while(count, goal)) [[unlikely]] {
    const std::uint64_t departure =
        ~atomic_load(&this_launch().root->first_departure, memory_order::relaxed, memory_scope::device);
    if (departure == ~std::uint64_t{0} || static_cast<std::uint32_t>(departure >> 32) == barrier) continue;
    report_fault(fault_kind::group_left_root_barrier, departure);
    note_return();
    give_up();
    break;
  }
  acquire_after(count);
}

/// Picks one work-item to speak for the group: the first, unless it has returned. All call.
COHORT_PRIMITIVE bool is_lone_speaker(std::uint32_t absent) {
  const std::uint32_t own = local_linear_id();
  if ((absent & 1) == 0) return own == 0;
  atomic_exchange(&root_state().stand_in, own, memory_order::relaxed, memory_scope::work_group);
  work_group_barrier();
  return own == root_state().stand_in;
}

/// The first sub-group starts its group's arrival. Without teams that is all of it: the first lanes raise a
/// copy each, in one instruction. It reads no state, so that nothing delays the release.
COHORT_PRIMITIVE void start_arrival(std::uint32_t lane) {
  release_to_device();
  raise_copy_if(lane < (uses_teams() ? 0 : root_counters::copy_count), lane);
}

/// The rest, if that sub-group is whole. In the last group of a team to arrive, it calls `finish_team()`.
template <class FinishTeam>
COHORT_PRIMITIVE void finish_arrival(std::uint32_t lane, std::uint32_t barrier,
                                     const FinishTeam& finish_team) {
  constexpr lane_mask lanes = ~lane_mask{0};
  if (uses_teams() && native_steps::any(lanes, lane == 0 && is_last_of_team())) [[unlikely]] {
    lane_barrier(lanes);
    finish_team();
    lane_barrier(lanes);
    release_to_device();
    raise_copy_if(lane < root_counters::copy_count, lane);
  }
  lane_barrier(lanes);
  if (lane == 0) root_state().barriers = barrier;
}

/// An arrival by one work-item. Without teams it raises only `copies`, which has a bit for each.
template <class FinishTeam>
COHORT_PRIMITIVE void arrive_alone(std::uint32_t copies, const FinishTeam& finish_team) {
  ++root_state().barriers;
  release_to_device();
  if (uses_teams()) {
    if (!is_last_of_team()) return;
    finish_team();
    release_to_device();
    copies = ~0U;
  }
#pragma unroll 1
  for (std::uint32_t copy = 0; copy < root_counters::copy_count; ++copy)
    raise_copy_if((copies >> copy & 1) != 0, copy);
}

/// Arrives, waits, or both. Every instruction counts, even those of the sub-groups that only pass through.
template <bool Arrives, bool Waits>
COHORT_PRIMITIVE void meet_root() {
  require_root_sync();
  root_group_state& state = root_state();
  const std::uint32_t own = local_linear_id();
  work_group_barrier();
  if (Arrives && Waits && own < sub_group_width()) start_arrival(own);
  const std::uint32_t absent = proved::all_come() && proved::none_short() ? 0 : state.absent;
  if (!Waits) {
    work_group_barrier();  // Nobody may return, and so change `absent`, before all have read it.
    if (own < sub_group_width()) start_arrival(own);
  }
  if (absent != 0) [[unlikely]] {
    if (is_lone_speaker(absent)) {
      if (Arrives) arrive_alone(absent, [] {});
      if (Waits) await_arrivals(state.barriers);
    }
  } else if (own < sub_group_width()) {
    const std::uint32_t barrier = state.barriers + (Arrives ? 1 : 0);
    if (Arrives) finish_arrival(own, barrier, [] {});
    if (Waits) await_arrivals(barrier);
  }
  if (Waits) work_group_barrier();
}

COHORT_PRIMITIVE void root_barrier() { meet_root<true, true>(); }
COHORT_PRIMITIVE void root_arrive() { meet_root<true, false>(); }
COHORT_PRIMITIVE void root_wait() { meet_root<false, true>(); }

/// A barrier's middle, for a reduction that does its own work between the two work-group barriers.
struct native_root_steps {
  COHORT_PRIMITIVE static bool has_teams() { return uses_teams(); }
  COHORT_PRIMITIVE static root_team_place team() { return root_state().team; }
  COHORT_PRIMITIVE static std::uint32_t group() { return root_state().group; }
  /// How many totals every group folds: those of the teams if there are any, else those of the groups.
  COHORT_PRIMITIVE static std::uint32_t totals() { return root_state().arrivals; }
  COHORT_PRIMITIVE static std::byte* group_totals(std::uint32_t bank) {
    return this_launch().root_scratch + bank * root_state().bank_bytes;
  }
  COHORT_PRIMITIVE static std::byte* team_totals(std::uint32_t bank) {
    return this_launch().root->team_totals[bank];
  }

  /// The first sub-group calls, and must be whole. It publishes what any of its lanes wrote, and calls
  /// `meanwhile()` before it waits.
  template <class FinishTeam, class Meanwhile>
  COHORT_PRIMITIVE static void meet_as_sub_group(std::uint32_t lane, const FinishTeam& finish_team,
                                                 const Meanwhile& meanwhile) {
    const std::uint32_t barrier = root_state().barriers + 1;
    lane_barrier(~lane_mask{0});
    start_arrival(lane);
    finish_arrival(lane, barrier, finish_team);
    meanwhile();
    await_arrivals(barrier);
  }

  /// All work-items that are left call, after a work-group barrier. One is chosen to `meet_alone`.
  COHORT_PRIMITIVE static bool is_chosen() { return is_lone_speaker(root_state().absent); }

  template <class FinishTeam>
  COHORT_PRIMITIVE static void meet_alone(const FinishTeam& finish_team) {
    arrive_alone(~0U, finish_team);
    await_arrivals(root_state().barriers);
  }
};

}  // namespace cohort::target
