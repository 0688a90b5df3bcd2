// Compiler caches, such as ccache and sccache, take the output of -E for all that decides an object file. So
// that output ends with what decides the GPU's code.
#pragma once

#include <set>

#include "targets.hpp"

namespace cohort::driver {

/// Appends to where the command's output goes. The last two arguments are from the GPU's passes, if any.
void append_cache_key(const options& given, const installation& tools, const gpu_targets& targets,
                      const std::string& preprocessed, const std::set<std::string>& headers);

}  // namespace cohort::driver
