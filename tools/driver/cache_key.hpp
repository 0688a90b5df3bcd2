// Compiler caches, such as ccache and sccache, take the output of -E for all that decides an object file. So
// that output has a key of what decides the GPU's code.
#pragma once

#include <functional>
#include <set>

#include "targets.hpp"

namespace cohort::driver {

/// The last two arguments are from the GPU's passes, if any.
std::string cache_key(const options& given, const installation& tools, const gpu_targets& targets,
                      const std::string& preprocessed, const std::set<std::string>& headers);

/// Calls `preprocess`, and adds `key` to where the command's output goes.
void preprocess_with_key(const options& given, const std::string& key,
                         const std::function<void()>& preprocess);

}  // namespace cohort::driver
