// Which GPUs a command builds for, and with which toolchains.
#pragma once

#include <set>

#include "base/installation.hpp"
#include "options/options.hpp"

namespace cohort::driver {

/// A toolchain, and what it is to build for.
struct gpu_target {
  const toolchain_kind* kind;
  std::unique_ptr<toolchain> tools;
  std::set<std::string> architectures;
};

/// None if the program is for the CPU alone.
using gpu_targets = std::vector<gpu_target>;

/// One for each kind of toolchain, with no architectures yet.
gpu_targets find_toolchains(const options& given);

/// Those of `candidates` that the command asks for, each with some architecture.
gpu_targets choose_targets(gpu_targets candidates, const options& given, const installation& tools);

/// Whether the same command could build other GPU code on another machine, or in another environment.
bool depends_on_machine(const options& given, const installation& tools);

}  // namespace cohort::driver
