// Where Cohort's own files and the tools that it drives are.
#pragma once

#include <filesystem>
#include <string>

namespace cohort::driver {

struct installation {
  std::filesystem::path include_directory;
  std::filesystem::path library_directory;
  std::filesystem::path plugin;  ///< Empty if Cohort was built without LLVM.
  std::string clang;
  std::string fallback_compiler;
  std::string hwloc_library;
  std::filesystem::path cuda;  ///< Empty if there is no toolkit, or Cohort was built without one.
};

/// Cohort's files are found from the executable, so the tree can be moved. Other tools are looked for where
/// they were when Cohort was built, and then in the usual places. `cuda_path`, if given, comes first.
installation find_installation(const std::string& cuda_path);

}  // namespace cohort::driver
