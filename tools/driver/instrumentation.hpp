// --races and --check: the compiler's sanitizer instrumentation, with Cohort's checker behind it.
#pragma once

#include "base/installation.hpp"
#include "options/options.hpp"

namespace cohort::driver {

// Both give nothing without either option.

/// These go before the user's own options.
arguments instrumenting_flags(const std::filesystem::path& compiler, const options& given,
                              const installation& tools);
/// These go before the runtime.
arguments hook_link_flags(const options& given, const installation& tools);

}  // namespace cohort::driver
