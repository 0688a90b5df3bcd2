// NVIDIA: from a CUDA thread to a work-item.
#pragma once

#include <cohort/target/cuda/atomics.hpp>
#include <cohort/target/cuda/lanes.hpp>
#include <cohort/target/cuda/root_barrier.hpp>
#include <cohort/target/cuda/work_group.hpp>
#include <cohort/target/location/cuda.hpp>

namespace cohort::target {

extern "C" {
alignas(max_local_alignment) extern __attribute__((address_space(3))) std::byte __cohort_local_memory[];
}

COHORT_PRIMITIVE std::byte* local_memory() { return (std::byte*)__cohort_local_memory; }

/// Calls `body(position)` for the work-items that fall to this thread: here, one.
template <int Dimensions, class Body>
COHORT_PRIMITIVE void for_each_work_item(const Body& body) {
  body(this_position());
}

/// Calls `body(index)` for this thread's share of a plain range.
template <int Dimensions, class Body>
COHORT_PRIMITIVE void for_each_index(const Body& body) {
  const range_index own = index_in_grid();
  for (int axis = 0; axis < Dimensions; ++axis) {
    if (own.axes[axis] >= this_launch().part.indices_left[axis]) return;
  }
  body(this_range_index(Dimensions));
}

/// Runs `body` and stamps the work-group's timeline record around it.
template <class Body>
COHORT_PRIMITIVE void record_on_timeline(const Body& body) {
  const timeline_slots& slots = this_launch().timeline;
  if (local_linear_id() == 0 && group_linear_id() < slots.group_capacity) {
    group_record& record = slots.groups[group_linear_id()];
    record.start = device_clock();
    record.core = core_id();
  }
  body();
  // Lanes that finish together share one stamp.
  if ((active_lanes() & lanes_below()) == 0 && group_linear_id() < slots.group_capacity) {
    group_record& record = slots.groups[group_linear_id()];
    const std::uint64_t now = device_clock();
    constexpr auto relaxed = memory_order::relaxed;
    atomic_fetch<operation::maximum>(&record.first_end_complement, ~now, relaxed, memory_scope::device);
    atomic_fetch<operation::maximum>(&record.last_end, now, relaxed, memory_scope::device);
  }
}

}  // namespace cohort::target
