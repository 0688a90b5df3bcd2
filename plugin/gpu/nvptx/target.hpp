#pragma once

#include "gpu/target_info.hpp"

namespace cohort::plugin::gpu::nvptx {

extern const target_info nvidia;

}  // namespace cohort::plugin::gpu::nvptx
