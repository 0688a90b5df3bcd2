// The GPU's compiler pass: from a source file to CUDA fat binaries.
#pragma once

#include "installation.hpp"
#include "options.hpp"

namespace cohort::driver {

class gpu_compiler {
 public:
  /// `shared` are flags for both passes. Files are made in `directory`.
  gpu_compiler(const options& given, const installation& tools, arguments architectures, arguments shared,
               std::filesystem::path directory);

  /// Does the GPU's part of the command, and returns the flags that make the host's pass take in the results.
  arguments run() const;

 private:
  arguments build_images(const std::string& source, const std::string& stem) const;
  /// Makes `stem`.fatbin, with machine code and PTX for each architecture, and returns its path.
  std::string build_image(const std::string& source, const std::string& stem, const arguments& extra) const;
  /// `extra` names the action, the source and the output.
  void compile(const std::string& architecture, const arguments& extra) const;
  arguments forced_includes(const std::string& architecture) const;
  arguments dependency_flags() const;

  const options& given_;
  const installation& tools_;
  arguments architectures_;
  arguments shared_;
  std::filesystem::path directory_;
  std::filesystem::path header_list_ = directory_ / "headers.txt";
};

}  // namespace cohort::driver
