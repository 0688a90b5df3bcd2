// The flags that Makefiles written for AdaptiveCpp pass.
#pragma once

#include "options/options.hpp"

namespace cohort::driver {

/// Returns whether `flag` is one. What it says about targets goes into `parsed`.
bool take_acpp_flag(const std::string& flag, options& parsed);

}  // namespace cohort::driver
