// CPU: the barrier across a whole launch. The scheduler keeps every work-group resident and does the rest.
#pragma once

#include <cohort/target/cpu/state.hpp>

namespace cohort::target {

using scheduler::root_arrive;
using scheduler::root_barrier;
using scheduler::root_barriers_passed;
using scheduler::root_wait;

template <class Body>
COHORT_PRIMITIVE void take_part_in_root(const Body& body) {
  body();
}

}  // namespace cohort::target
