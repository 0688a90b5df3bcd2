#include "base/installation.hpp"

#include <sys/auxv.h>

#include "build_facts.hpp"

namespace cohort::driver {
namespace {

namespace fs = std::filesystem;

std::string as_built_or(const char* path, const char* otherwise) {
  return fs::exists(path) ? path : otherwise;
}

/// Follows the links that led to this executable, to see whether one is in `oneapi_tools`.
alias alias_of_process(const fs::path& oneapi_tools) {
  // Unlike argv[0], this is the path that the search of PATH found.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  fs::path link = fs::absolute(reinterpret_cast<const char*>(getauxval(AT_EXECFN)));
  for (std::error_code ignored; fs::is_symlink(link); link = link.parent_path() / fs::read_symlink(link)) {
    if (fs::equivalent(link.parent_path(), oneapi_tools, ignored))
      return link.filename() == "icx" || link.filename() == "clang" ? alias::oneapi_c : alias::oneapi_cxx;
  }
  return alias::none;
}

}  // namespace

installation find_installation() {
  const fs::path prefix = fs::canonical("/proc/self/exe").parent_path().parent_path();
  const fs::path plugin = prefix / "lib/cohort/cohort-plugin.so";
  return {alias_of_process(prefix / "lib/cohort/oneapi/bin"),
          prefix / "include",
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
