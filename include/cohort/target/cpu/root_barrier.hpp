// CPU: the barrier across a whole launch. The scheduler keeps every work-group resident and does the rest.
#pragma once

#include <cohort/target/cpu/state.hpp>

namespace cohort::target {

COHORT_PRIMITIVE void root_barrier() { wait(scheduler::root_barrier()); }
COHORT_PRIMITIVE void root_arrive() { wait(scheduler::root_arrive()); }
COHORT_PRIMITIVE void root_wait() { wait(scheduler::root_wait()); }
using scheduler::root_barriers_passed;

template <class Body>
COHORT_PRIMITIVE void take_part_in_root(const Body& body) {
  body();
}

}  // namespace cohort::target
