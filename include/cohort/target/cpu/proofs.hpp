// CPU: only vector code knows anything of its work-group.
#pragma once

#include <cohort/target/cpu/markers.hpp>

namespace cohort::target::proved {

COHORT_PRIMITIVE bool all_come() { return false; }

COHORT_PRIMITIVE bool none_short() {
  COHORT_IF_VECTOR_CODE return marker::is_sub_group() && marker::is_regular();
  return false;
}

}  // namespace cohort::target::proved
