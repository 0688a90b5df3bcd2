// The flags that Makefiles written for DPC++ pass.
#pragma once

#include "options/options.hpp"

namespace cohort::driver {

/// If `all[next]` starts one, steps `next` past it and returns clang's spelling. That is empty for a flag
/// about targets and tools, which goes into `parsed`, and for one that only tunes DPC++ itself.
std::optional<arguments> take_dpcpp_flag(const arguments& all, std::size_t& next, options& parsed);

}  // namespace cohort::driver
