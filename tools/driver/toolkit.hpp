// What a CUDA toolkit can build, as its ptxas tells.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace cohort::driver {

struct toolkit {
  std::filesystem::path root;
  int major = 0;
  int minor = 0;
  std::string build;  ///< All that ptxas says of its version.
  std::set<std::string> architectures;

  std::string name() const;
  /// Such as 86 for PTX 8.6. It is no newer than the code needs, so that more drivers can compile it.
  int ptx_version_for(int architecture) const;
};

/// Throws usage_error if it is older than CUDA 12.0.
toolkit examine_toolkit(const std::filesystem::path& root);

}  // namespace cohort::driver
