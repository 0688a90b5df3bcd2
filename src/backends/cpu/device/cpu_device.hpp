#pragma once

#include "runtime/backend.hpp"

namespace cohort::cpu {

/// Its one device is the CPU, as itself or posing as the GPU that COHORT_DEVICE names.
std::unique_ptr<runtime::backend> make_backend();

}  // namespace cohort::cpu
