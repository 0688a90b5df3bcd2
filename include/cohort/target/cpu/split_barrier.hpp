// CPU: the work-group meets at both halves of its barrier. The checker knows that only the pair orders
// memory.
#pragma once

#include <cohort/target/cpu/work_group.hpp>

namespace cohort::target {

COHORT_PRIMITIVE arrival_state work_group_arrive() {
  hold_work_group(stop_kind::work_group_arrive);
  return {};
}
COHORT_PRIMITIVE void work_group_wait(arrival_state) { hold_work_group(stop_kind::work_group_wait); }

}  // namespace cohort::target
