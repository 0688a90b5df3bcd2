// Where a CUDA toolkit is, and what it can build, as its ptxas tells.
#pragma once

#include <filesystem>
#include <set>

#include "base/arguments.hpp"

namespace cohort::driver::nvidia {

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

/// `given` comes first, then CUDA_HOME, the toolkit that Cohort was built with, and the usual place. The path
/// is empty if there is none, or if Cohort was built without CUDA.
std::filesystem::path find_toolkit(const std::string& given);

/// Throws usage_error if it is older than CUDA 12.0.
toolkit examine_toolkit(const std::filesystem::path& root);

}  // namespace cohort::driver::nvidia
