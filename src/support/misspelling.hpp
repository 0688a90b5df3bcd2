// Environment variables that were probably meant for Cohort.
#pragma once

namespace cohort::inline support {

/// Names on stderr each that is nearly one of Cohort's. Others, such as COHORT_ROOT, are somebody else's.
void mention_misspelt_variables();

}  // namespace cohort::inline support
