// SPIR-V: the instructions for 16-bit reals.
#pragma once

#include <cohort/target/common/half_instructions.hpp>

namespace cohort::target {

struct native_conversions : half_instructions {};

}  // namespace cohort::target
