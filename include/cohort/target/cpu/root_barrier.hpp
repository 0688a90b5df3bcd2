// CPU: the barrier across a whole launch. The scheduler keeps every work-group resident and does the rest.
#pragma once

#include <cohort/target/cpu/waiting.hpp>
#include <cohort/target/cpu/work_group.hpp>

namespace cohort::target {

COHORT_PRIMITIVE void root_barrier() { hold_work_group(stop_kind::root_barrier); }
COHORT_PRIMITIVE void root_arrive() { hold_work_group(stop_kind::root_arrive); }
COHORT_PRIMITIVE void root_wait() { hold_work_group(stop_kind::root_wait); }
using scheduler::root_barriers_passed;

COHORT_PRIMITIVE std::uint32_t root_items_left() { return work_group_roll_call(); }

template <class Body>
COHORT_PRIMITIVE void take_part_in_root(const Body& body) {
  body();
}

struct native_root_steps {};

}  // namespace cohort::target
