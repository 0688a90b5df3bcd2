// Which GPUs a command builds for.
#pragma once

#include "installation.hpp"
#include "options.hpp"

namespace cohort::driver {

/// Such as "sm_90". None if the program is for the CPU alone.
arguments choose_architectures(const options& given, const installation& tools);

/// 90 for "sm_90" and "sm_90a"; 0 if it is no such name.
int number_of(const std::string& architecture);

}  // namespace cohort::driver
