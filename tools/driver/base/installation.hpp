// Where Cohort's own files and the tools that it drives are.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace cohort::driver {

/// The name that the driver was started by.
enum class alias {
  none,        ///< cohort++, or any link to it from outside the oneAPI folder.
  oneapi_cxx,  ///< icpx and clang++ of that folder.
  oneapi_c,    ///< icx and clang of that folder.
};

struct installation {
  alias started_as;
  std::filesystem::path include_directory;
  std::filesystem::path library_directory;
  std::filesystem::path plugin;  ///< Empty if Cohort was built without LLVM.
  std::string clang;
  std::string fallback_compiler;
  std::string hwloc_library;
};

/// Cohort's files are found from the executable, so the tree can be moved. Other tools are looked for where
/// they were when Cohort was built, and then in the usual places.
installation find_installation();

/// The plugin, and the libraries that it loads from beside itself.
std::set<std::filesystem::path> plugin_parts(const installation& tools);

}  // namespace cohort::driver
