#include "toolchains/nvidia/toolkit.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/process.hpp"
#include "build_facts.hpp"
#include "support/assert.hpp"

namespace cohort::driver::nvidia {

std::string toolkit::name() const {
  return "CUDA " + std::to_string(major) + '.' + std::to_string(minor) + " (" + root.string() + ')';
}

int toolkit::ptx_version_for(int architecture) const {
  COHORT_ASSERT(major >= 12, "an older toolkit has been refused");
  // 12.6 and 12.7 brought no version of their own.
  constexpr int newest_in_cuda_12[] = {80, 81, 82, 83, 84, 85, 85, 85, 87, 88};
  const int newest = major > 12 ? 90 : newest_in_cuda_12[std::min(minor, 9)];
  // 8.6 has sm_90's lighter fences. Every later version is for an architecture that it introduced.
  const bool came_with_cuda_13 = architecture == 88 || architecture == 110;
  return std::min(newest, came_with_cuda_13 ? 90 : architecture > 90 ? 88 : architecture == 90 ? 86 : 80);
}

std::filesystem::path find_toolkit(const std::string& given) {
  const auto has_ptxas = [](const std::filesystem::path& root) { return exists(root / "bin/ptxas"); };
  if (*as_built::cuda_root == 0) return {};
  if (!given.empty()) {
    if (has_ptxas(given)) return given;
    throw usage_error("--cuda-path=" + given + " has no bin/ptxas. Name a CUDA toolkit, or leave it out");
  }
  const char* const home = std::getenv("CUDA_HOME");
  for (const char* const root : {home, as_built::cuda_root, "/usr/local/cuda"}) {
    if (root != nullptr && has_ptxas(root)) return root;
  }
  return {};
}

toolkit examine_toolkit(const std::filesystem::path& root) {
  const std::string ptxas = root / "bin/ptxas";
  toolkit found{.root = root, .build = output_of({ptxas, "--version"}, false), .architectures = {}};
  std::istringstream release(found.build.substr(std::min(found.build.find("release "), found.build.size())));
  std::string word;
  char point = 0;
  release >> word >> found.major >> point >> found.minor;
  if (found.major < 12) {
    throw usage_error(found.name() +
                      " is too old: Cohort needs 12.0 or later. Name another with CUDA_HOME or "
                      "--cuda-path, or use --gpu=none");
  }
  for (const std::string& quoted : split(output_of({ptxas, "--help"}, false), '\'')) {
    if (quoted.starts_with("sm_")) found.architectures.insert(quoted);
  }
  return found;
}

}  // namespace cohort::driver::nvidia
