// The GPU's part of a command: from each source file to one image for each toolchain, or as far as the
// command goes.
#pragma once

#include <set>

#include "diagnostics.hpp"
#include "gpu_pass.hpp"
#include "targets.hpp"

namespace cohort::driver {

class gpu_compiler {
 public:
  /// `shared` are flags for every pass. Files are made in `directory`.
  gpu_compiler(const options& given, const installation& tools, const gpu_targets& targets, arguments shared,
               std::filesystem::path directory, diagnostics& said);

  /// Returns the flags that make the host's pass take in the results.
  arguments run();

  // After run().
  /// Under -E, the sources as each GPU's pass sees them.
  const std::string& preprocessed() const { return preprocessed_; }
  /// Under -E, or if the command lists headers.
  std::set<std::string> included_headers() const;

 private:
  void embed_images(const gpu_target& target, const std::string& source, const std::string& stem);
  /// Returns its path.
  std::string build_image(const gpu_target& target, const std::string& source, const std::string& stem,
                          bool functions_alone);
  /// For a command that makes no object file.
  void read_source(const gpu_target& target, const std::string& architecture, const std::string& source,
                   const std::string& stem);
  void compile(const gpu_target& target, const std::string& architecture, const std::string& source,
               const arguments& action, const std::string& output);
  /// Returns the flags that have a GPU's pass list its kernels. The host's pass then gets them too.
  arguments list_kernels(const std::string& source, const std::string& stem, const std::string& architecture);

  const options& given_;
  const gpu_targets& targets_;
  gpu_pass pass_;
  std::filesystem::path directory_;
  diagnostics& said_;
  std::filesystem::path header_list_ = directory_ / "headers.txt";
  arguments for_host_;
  std::string preprocessed_;
};

}  // namespace cohort::driver
