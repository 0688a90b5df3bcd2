// SPIR-V: the barrier at which a hierarchical kernel's work-items meet their leader.
#pragma once

#include <cohort/target/spirv/work_group.hpp>

namespace cohort::target {

COHORT_PRIMITIVE void meet_leader() { work_group_barrier(); }

}  // namespace cohort::target
