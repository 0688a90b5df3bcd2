// The GPU's compiler pass: from a source file to a CUDA fat binary.
#pragma once

#include "installation.hpp"
#include "options.hpp"

namespace cohort::driver {

/// The architectures to build for, such as "sm_90". None if the program is for the CPU alone.
arguments choose_architectures(const options& given, const installation& tools);

/// Builds `stem`.fatbin, with machine code and PTX for each architecture. `shared` are flags for both passes.
std::filesystem::path build_gpu_image(const std::string& source, const std::string& stem,
                                      const arguments& architectures, const arguments& shared,
                                      const options& given, const installation& tools);

}  // namespace cohort::driver
