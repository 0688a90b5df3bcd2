// Optional part: the work-group's barrier in two halves. These forms are for a target that has only the
// whole.
#pragma once

#include <cohort/target/primitives.hpp>

#if __has_include(COHORT_TARGET_PART(split_barrier.hpp))
#include COHORT_TARGET_PART(split_barrier.hpp)
#else
namespace cohort::target {

COHORT_PRIMITIVE arrival_state work_group_arrive() { return {}; }
/// Returns once all have arrived, and orders what they did before that.
COHORT_PRIMITIVE void work_group_wait(arrival_state) { work_group_barrier(); }

}  // namespace cohort::target
#endif
