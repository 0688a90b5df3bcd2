// The flags that Makefiles written for DPC++ pass.
#pragma once

#include "options.hpp"

namespace cohort::driver {

/// Moves those about targets and tools into `parsed`, respells those that clang has too, and drops those that
/// only tune DPC++ itself. Returns the command line that is left.
arguments translate_dpcpp_flags(const arguments& given, options& parsed);

}  // namespace cohort::driver
