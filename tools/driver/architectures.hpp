// Which GPUs a command builds for.
#pragma once

#include "installation.hpp"
#include "options.hpp"
#include "toolkit.hpp"

namespace cohort::driver {

struct gpu_targets {
  arguments architectures;  ///< Such as "sm_90". None if the program is for the CPU alone.
  toolkit cuda;             ///< Known only if there are some.
};

gpu_targets choose_targets(const options& given, const installation& tools);

/// Whether the same command could build other GPU code on another machine, or in another environment.
bool depends_on_machine(const options& given, const installation& tools);

/// 90 for "sm_90" and "sm_90a"; 0 if it is no such name.
int number_of(const std::string& architecture);

}  // namespace cohort::driver
