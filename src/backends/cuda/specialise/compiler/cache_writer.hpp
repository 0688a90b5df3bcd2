// Changes to the cache. Only the compiler's process makes any, so a slow or full disk delays no program.
#pragma once

#include "backends/cuda/specialise/records.hpp"

namespace cohort::cuda {

/// Adds the version, or gives its news to the one that has the same assumptions. A cache that cannot be
/// written is left as it is.
void store_version(const cache_place& place, version_record version);

}  // namespace cohort::cuda
