#include "base/installation.hpp"

#include "build_facts.hpp"

namespace cohort::driver {
namespace {

namespace fs = std::filesystem;

std::string as_built_or(const char* path, const char* otherwise) {
  return fs::exists(path) ? path : otherwise;
}

}  // namespace

installation find_installation() {
  const fs::path prefix = fs::canonical("/proc/self/exe").parent_path().parent_path();
  const fs::path plugin = prefix / "lib/cohort/cohort-plugin.so";
  return {prefix / "include",
          prefix / "lib",
          fs::exists(plugin) ? plugin : fs::path(),
          as_built_or(as_built::clang, "clang++-22"),
          as_built_or(as_built::compiler, "c++"),
          as_built_or(as_built::hwloc, "-l:libhwloc.so.15")};
}

std::set<fs::path> plugin_parts(const installation& tools) {
  std::set<fs::path> parts;
  for (const fs::directory_entry& file : fs::directory_iterator(tools.plugin.parent_path())) {
    if (file.path().extension() == ".so") parts.insert(file);
  }
  return parts;
}

}  // namespace cohort::driver
