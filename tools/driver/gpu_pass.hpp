// The command that runs clang over a source for one GPU architecture.
#pragma once

#include "options/options.hpp"

namespace cohort::driver {

class gpu_pass {
 public:
  /// `shared` are Cohort's flags for every pass.
  gpu_pass(const options& given, const installation& tools, arguments shared);

  /// It lacks only the action, the source and the output.
  arguments command_for(const std::string& architecture, const pass_flags& of_toolchain) const;

 private:
  arguments forced_includes(const std::string& architecture) const;

  const options& given_;
  const installation& tools_;
  arguments shared_;
};

/// Such as common.hpp.pch.sm_90.
std::string file_for(const std::string& stem, const std::string& architecture, const char* extension = "");

}  // namespace cohort::driver
