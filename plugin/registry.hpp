// Every target, and every pass but the stages that plugin.cpp adds.
#pragma once

#include <vector>

#include "common/named_pass.hpp"

namespace cohort::plugin {

std::vector<named_pass> single_passes();

/// Null for another compiler's device code, such as OpenMP's, which the plugin leaves alone.
const target_pipeline* pipeline_for(const llvm::Module& module);

}  // namespace cohort::plugin
