#include "linking.hpp"

#include "instrumentation.hpp"

namespace cohort::driver {
namespace {

namespace fs = std::filesystem;

/// -Wl would cut a path at its commas.
arguments for_linker(const arguments& words) { return each_after("-Xlinker", words); }

/// The program exports its runtime, so the libraries that it loads use that one and not a second.
arguments static_runtime(const installation& tools) {
  arguments flags =
      for_linker({"--dynamic-list=" + (tools.library_directory / "cohort/exports.list").string(),
                  "--whole-archive", tools.library_directory / "libcohort.a", "--no-whole-archive"});
  append(flags, {tools.hwloc_library, "-ldl"});
  return flags;
}

/// The second run path still holds when the program and the installation have been moved together.
arguments shared_runtime(const options& given, const installation& tools) {
  const fs::path place = fs::absolute(given.output.empty() ? "a.out" : given.output).parent_path();
  arguments flags{tools.library_directory / "libcohort.so"};
  append(flags, for_linker({"-rpath", tools.library_directory, "-rpath",
                            "$ORIGIN" / fs::relative(tools.library_directory, place)}));
  return flags;
}

}  // namespace

arguments runtime_link_flags(const options& given, const installation& tools) {
  if (given.static_runtime && given.links_shared_library) {
    throw usage_error(
        "-static-libcohort is for a program, not a shared library: a process must have one runtime. Leave it "
        "out here, and give it when linking the program if at all");
  }
  arguments flags{"-x", "none"};
  append(flags, {"-Wl,--undefined=__cohort_module_mark", tools.library_directory / "libcohort_module.a"});
  append(flags, hook_link_flags(given, tools));
  append(flags, given.static_runtime ? static_runtime(tools) : shared_runtime(given, tools));
  flags.emplace_back("-lpthread");
  if (tools.started_as == alias::oneapi_c) append(flags, {"-lstdc++", "-lm"});
  return flags;
}

}  // namespace cohort::driver
