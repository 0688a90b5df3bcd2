// Optional part: what the compiler has proved about the caller. Each answer is a constant, and false means
// "not known".
#pragma once

#include <cohort/target/common/qualifiers.hpp>
#include <cohort/target/common/select.hpp>

#if __has_include(COHORT_TARGET_PART(proofs.hpp))
#include COHORT_TARGET_PART(proofs.hpp)
#else
namespace cohort::target::proved {

/// Every work-item of the work-group comes here, as often as the caller: none has returned.
COHORT_PRIMITIVE bool all_come() { return false; }

/// The work-group's size is a multiple of the sub-group's.
COHORT_PRIMITIVE bool none_short() { return false; }

}  // namespace cohort::target::proved
#endif
