// What a link needs of Cohort.
#pragma once

#include "base/installation.hpp"
#include "options/options.hpp"

namespace cohort::driver {

/// These go after the user's own inputs.
arguments runtime_link_flags(const options& given, const installation& tools);

}  // namespace cohort::driver
