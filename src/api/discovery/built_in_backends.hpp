// The back ends that come with Cohort.
#pragma once

#include <string>
#include <vector>

#include "runtime/backend.hpp"

namespace cohort::runtime {

struct built_in_backends {
  std::vector<backend*> accelerators;  ///< In order of preference.
  backend* host;
  /// Names of DPC++'s back ends. ONEAPI_DEVICE_SELECTOR may have them, and they match nothing.
  std::vector<std::string> foreign_selector_names;
};

const built_in_backends& the_built_in_backends();

}  // namespace cohort::runtime
