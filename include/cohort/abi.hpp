// The version of all that the headers, the plugin and the runtime share: records, symbols and their meanings.
#pragma once

// Raise it in a release that changes any of them. The build reads it here, for the runtime's soname.
#define COHORT_ABI 2

#if defined(COHORT_WITH_PLUGIN) && COHORT_WITH_PLUGIN != COHORT_ABI
#error "These headers are of another release of Cohort than this cohort++. Remove the -I that finds them"
#endif

namespace cohort::target {
inline constexpr unsigned abi_version = COHORT_ABI;
}
