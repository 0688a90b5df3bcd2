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
  std::uint32_t speaker;
};

COHORT_PRIMITIVE root_group_state& root_state() { return work_group_scratch<root_group_state>(); }

COHORT_PRIMITIVE std::uint32_t root_group_count() { return static_cast<std::uint32_t>(work_group_count()); }

/// Up to here all groups poll the counter itself. Beyond, polling would delay the arrivals, and the last
/// group to arrive raises several flags instead.
inline constexpr std::uint32_t max_groups_polling_counter = 600;

COHORT_PRIMITIVE void report_fault(fault_kind kind, std::uint64_t detail = 0) {
  volatile fault_report& report = *this_launch().fault;
  report.group = static_cast<std::uint32_t>(detail);
  report.barriers_passed = static_cast<std::uint32_t>(detail >> 32);
  report.kernel = this_launch().kernel;
  fence(memory_order::release, memory_scope::system);
  report.kind = kind;
}

COHORT_PRIMITIVE void end_work_item() { asm volatile("exit;" ::: "memory"); }

COHORT_PRIMITIVE void require_root_sync() {
  if (this_launch().root != nullptr) return;
  report_fault(fault_kind::root_sync_missing);
  end_work_item();
}

/// A work-group barrier that is true for exactly one of the work-items that are left.
COHORT_PRIMITIVE bool gather_and_choose_speaker() {
  if (work_group_roll_call() == work_group_size()) [[likely]]
    return local_linear_id() == 0;
  std::uint32_t* const speaker = &root_state().speaker;
  atomic_exchange(speaker, local_linear_id(), memory_order::relaxed, memory_scope::work_group);
  work_group_barrier();
  return *speaker == local_linear_id();
}

/// Returns the number of the barrier, counted from 1.
COHORT_PRIMITIVE std::uint32_t announce_arrival() {
  root_counters& root = *this_launch().root;
  const std::uint32_t barrier = ++root_state().barriers;
  if (root_group_count() <= max_groups_polling_counter) {
    asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(&root.arrivals.value) : "memory");
  } else if (atomic_fetch<operation::plus>(&root.arrivals.value, 1U, memory_order::release,
                                           memory_scope::device) == barrier * root_group_count() - 1) {
    fence(memory_order::acq_rel, memory_scope::device);
    for (lone_counter& flag : root.flags) {
      atomic_store(&flag.value, barrier * root_group_count(), memory_order::relaxed, memory_scope::device);
    }
  }
  return barrier;
}

/// Returns false if a work-group has returned without reaching the barrier.
COHORT_PRIMITIVE bool await_arrivals(std::uint32_t barrier) {
  root_counters& root = *this_launch().root;
  const std::uint32_t* const count = root_group_count() <= max_groups_polling_counter
                                         ? &root.arrivals.value
                                         : &root.flags[group_linear_id() % root.flag_count].value;
  const std::uint32_t goal = barrier * root_group_count();
  constexpr std::uint32_t polls_between_checks = 1024;
  for (std::uint32_t polls = 1;; ++polls) {
    // The difference stays right when the counter wraps.
    const std::uint32_t seen = atomic_load(count, memory_order::acquire, memory_scope::device);
    if (static_cast<std::int32_t>(seen - goal) >= 0) return true;
    if (polls % polls_between_checks != 0) continue;
    const std::uint64_t departure =
        ~atomic_load(&root.first_departure, memory_order::relaxed, memory_scope::device);
    if (departure != ~std::uint64_t{0} && static_cast<std::uint32_t>(departure >> 32) != barrier) {
      report_fault(fault_kind::group_left_root_barrier, departure);
      return false;
    }
  }
}

COHORT_PRIMITIVE void root_barrier() {
  require_root_sync();
  const bool abandoned = gather_and_choose_speaker() && !await_arrivals(announce_arrival());
  if (work_group_any(abandoned)) end_work_item();
}

COHORT_PRIMITIVE void root_arrive() {
  require_root_sync();
  if (gather_and_choose_speaker()) announce_arrival();
}

COHORT_PRIMITIVE void root_wait() {
  require_root_sync();
  const bool abandoned = gather_and_choose_speaker() && !await_arrivals(root_state().barriers);
  if (work_group_any(abandoned)) end_work_item();
}

/// How many root barriers this work-group has passed.
COHORT_PRIMITIVE std::uint32_t root_barriers_passed() {
  require_root_sync();
  return root_state().barriers;
}

/// Runs the body of a root-synchronised kernel, and tells the other groups when this one has returned.
template <class Body>
COHORT_PRIMITIVE void take_part_in_root(const Body& body) {
  root_group_state& state = root_state();
  if (local_linear_id() == 0) state = {};
  work_group_barrier();
  body();
  if (atomic_fetch<operation::plus>(&state.returned, 1U, memory_order::acq_rel, memory_scope::work_group) ==
      work_group_size() - 1) {
    const std::uint32_t barriers =
        atomic_load(&state.barriers, memory_order::relaxed, memory_scope::work_group);
    atomic_fetch<operation::maximum>(&this_launch().root->first_departure,
                                     ~(std::uint64_t{barriers} << 32 | group_linear_id()),
                                     memory_order::relaxed, memory_scope::device);
  }
}

}  // namespace cohort::target
