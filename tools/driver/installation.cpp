#include "installation.hpp"

#include <cstdlib>
#include <string_view>

#include "options.hpp"

namespace cohort::driver {
namespace {

namespace fs = std::filesystem;

std::string as_built_or(const char* as_built, const char* otherwise) {
  return fs::exists(as_built) ? as_built : otherwise;
}

fs::path find_cuda(const std::string& given) {
  if (std::string_view(COHORT_CUDA_ROOT).empty()) return {};
  if (!given.empty()) {
    if (fs::exists(fs::path(given) / "bin/ptxas")) return given;
    throw usage_error("--cuda-path=" + given + " has no bin/ptxas. Name a CUDA toolkit, or leave it out");
  }
  for (const char* const root :
       {static_cast<const char*>(std::getenv("CUDA_HOME")), COHORT_CUDA_ROOT, "/usr/local/cuda"}) {
    if (root != nullptr && fs::exists(fs::path(root) / "bin/ptxas")) return root;
  }
  return {};
}

}  // namespace

installation find_installation(const std::string& cuda_path) {
  const fs::path prefix = fs::canonical("/proc/self/exe").parent_path().parent_path();
  const fs::path plugin = prefix / "lib/cohort/cohort-plugin.so";
  return {prefix / "include",
          prefix / "lib",
          fs::exists(plugin) ? plugin : fs::path(),
          as_built_or(COHORT_CLANG, "clang++-22"),
          as_built_or(COHORT_BUILD_COMPILER, "c++"),
          as_built_or(COHORT_HWLOC, "-l:libhwloc.so.15"),
          find_cuda(cuda_path)};
}

}  // namespace cohort::driver
