// SPIR-V: the barrier at which a hierarchical kernel's work-items meet their leader.
#pragma once

#include <cohort/target/spirv/work_group.hpp>

namespace cohort::target {

COHORT_PRIMITIVE void meet_leader() { work_group_barrier(); }

COHORT_PRIMITIVE position leaders_position() {
  position at = this_position();
  at.local_id[0] = at.local_id[1] = at.local_id[2] = 0;
  return at;
}

}  // namespace cohort::target
