// --races: the compiler's thread-sanitizer instrumentation, with Cohort's race detector behind it.
#pragma once

#include "base/installation.hpp"
#include "options/options.hpp"

namespace cohort::driver {

/// These go before the user's own options.
arguments race_compile_flags(const std::filesystem::path& compiler, const options& given);
/// These go before the runtime.
arguments race_link_flags(const installation& tools);

}  // namespace cohort::driver
