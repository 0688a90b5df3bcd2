// NVIDIA: the barrier at which a hierarchical kernel's work-items meet their leader.
#pragma once

#include <cohort/target/cuda/work_group.hpp>

namespace cohort::target {

/// Unlike `bar`, this lets the leader come from other code than the rest of its warp.
COHORT_ASSEMBLY(group_barrier)
COHORT_PRIMITIVE void meet_leader() { asm volatile("barrier.sync 0;" ::: "memory"); }

/// Were it to read the thread's own id, the plugin could not have every thread run the work-group's code.
COHORT_PRIMITIVE position leaders_position() { return position_at(0, 0, 0); }

}  // namespace cohort::target
