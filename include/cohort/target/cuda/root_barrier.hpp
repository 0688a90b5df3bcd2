// NVIDIA: the barrier across a whole cooperative launch.
//
// One work-item speaks for each work-group. Its release covers the group's writes, and its acquire the
// group's reads, because a work-group barrier stands on each side.
#pragma once

#include <cohort/target/cuda/atomics.hpp>
#include <cohort/target/cuda/root_state.hpp>
#include <cohort/target/cuda/work_group.hpp>

namespace cohort::target {

struct root_group_state {
  std::uint32_t barriers;  ///< How many this work-group has arrived at.
  std::uint32_t returned;
  std::uint32_t first_has_returned;
  std::uint32_t stand_in;
};

COHORT_PRIMITIVE root_group_state& root_state() { return work_group_scratch<root_group_state>(); }

COHORT_PRIMITIVE std::uint32_t root_group_count() { return static_cast<std::uint32_t>(work_group_count()); }

/// Up to here each group adds to every copy and waits for no answer, which takes one trip to the cache.
/// Beyond, that is too many additions to one address, and a second trip through a team's counter is faster.
inline constexpr std::uint32_t max_groups_without_teams = 800;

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
  if (local_linear_id() == 0) state.first_has_returned = 1;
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

COHORT_PRIMITIVE void end_work_item() { asm volatile("exit;" ::: "memory"); }

COHORT_PRIMITIVE void require_root_sync() {
  if (this_launch().root != nullptr) return;
  report_fault(fault_kind::root_sync_missing);
  end_work_item();
}

/// A work-group barrier that is true for one work-item: the first, or any other if that has returned.
COHORT_PRIMITIVE bool gather_and_choose_speaker() {
  work_group_barrier();
  if (local_linear_id() == 0) return true;
  if (root_state().first_has_returned == 0) [[likely]]
    return false;
  std::uint32_t* const stand_in = &root_state().stand_in;
  atomic_exchange(stand_in, local_linear_id(), memory_order::relaxed, memory_scope::work_group);
  work_group_barrier();
  return *stand_in == local_linear_id();
}

/// Returns the number of the barrier, counted from 1.
COHORT_PRIMITIVE std::uint32_t announce_arrival() {
  root_counters& root = *this_launch().root;
  const std::uint32_t barrier = root_state().barriers + 1;
  std::uint32_t arrivals = 1;
  fence(memory_order::release, memory_scope::device);
  root_state().barriers = barrier;
  if (root_group_count() > max_groups_without_teams) {
    const auto team = static_cast<std::uint32_t>(group_linear_id()) % root.team_count;
    arrivals = (root_group_count() + root.team_count - 1 - team) / root.team_count;
    const std::uint32_t before = atomic_fetch<operation::plus>(&root.teams[team].value, 1U,
                                                               memory_order::relaxed, memory_scope::device);
    if (before + 1 != barrier * arrivals) return barrier;
    fence(memory_order::acq_rel,
          memory_scope::device);  // The last of a team passes on what the others released.
  }
#pragma unroll
  for (lone_counter& copy : root.copies) {
    asm volatile("red.relaxed.gpu.global.add.u32 [%0], %1;" ::"l"(&copy.value), "r"(arrivals) : "memory");
  }
  return barrier;
}

/// If a work-group has returned without reaching the barrier, this reports it and ends the speaker. The
/// others go on, and each that then speaks ends likewise, so the launch always drains.
COHORT_PRIMITIVE void await_arrivals(std::uint32_t barrier) {
  root_counters& root = *this_launch().root;
  const std::uint32_t* const count = &root.copies[group_linear_id() % root.copy_count].value;
  const std::uint32_t goal = barrier * root_group_count();
  // The difference stays right when the counter wraps.
  const auto has_passed = [&](memory_order order) {
    return static_cast<std::int32_t>(atomic_load(count, order, memory_scope::device) - goal) >= 0;
  };
  constexpr std::uint32_t polls_between_checks = 256;
#pragma unroll 1
  for (std::uint32_t polls = 1; !has_passed(memory_order::relaxed); ++polls) {
    if (polls % polls_between_checks != 0) [[likely]]
      continue;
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
  has_passed(memory_order::acquire);  // Cheaper than the only fence there, which also releases.
#endif
}

COHORT_PRIMITIVE void root_barrier() {
  require_root_sync();
  if (gather_and_choose_speaker()) await_arrivals(announce_arrival());
  work_group_barrier();
}

COHORT_PRIMITIVE void root_arrive() {
  require_root_sync();
  if (gather_and_choose_speaker()) announce_arrival();
}

COHORT_PRIMITIVE void root_wait() {
  require_root_sync();
  if (gather_and_choose_speaker()) await_arrivals(root_state().barriers);
  work_group_barrier();
}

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
  __builtin_assume(this_launch().root != nullptr);
  if (local_linear_id() == 0) root_state() = {};
  work_group_barrier();
  body();
  note_return();
}

}  // namespace cohort::target
