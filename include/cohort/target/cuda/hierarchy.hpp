// NVIDIA: the barrier at which a hierarchical kernel's work-items meet their leader.
#pragma once

#include <cohort/target/common/types.hpp>

namespace cohort::target {

/// Unlike `bar`, this lets the leader come from other code than the rest of its warp.
COHORT_ASSEMBLY(group_barrier)
COHORT_PRIMITIVE void meet_leader() { asm volatile("barrier.sync 0;" ::: "memory"); }

}  // namespace cohort::target
