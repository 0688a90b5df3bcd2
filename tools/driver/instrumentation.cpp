#include "instrumentation.hpp"

#include "build_facts.hpp"

namespace cohort::driver {

arguments instrumenting_flags(const std::filesystem::path& compiler, const options& given,
                              const installation& tools) {
  if (!given.races && !given.checks) return {};
  if (given.checks && !uses_plugin(given, tools)) {
    throw usage_error(
        "--check needs the plugin route, whose compiler passes follow values that were never written. Build "
        "with "
        "Cohort's clang and no --cxx, or use --races");
  }
  const char* const refusal =
      given.checks ? "--check cannot be combined with " : "--races cannot be combined with ";
  for (const std::string& flag : given.for_host) {
    const auto has = [&](const char* part) { return flag.find(part) != std::string::npos; };
    const bool is_rival =
        flag.starts_with("-fsanitize=") && (has("thread") || has("address") || has("memory"));
    if (is_rival || flag.starts_with("-flto"))
      throw usage_error(refusal + flag + ". Make a separate build for each");
  }
  std::error_code ignored;
  const std::string name = std::filesystem::weakly_canonical(compiler, ignored).filename();
  // Line tables let a report name the source.
  arguments flags{"-DCOHORT_WITH_RACES", "-g1"};
  if (given.checks) append(flags, {"-DCOHORT_WITH_CHECK", "-mllvm", "-cohort-check"});
  if (name.find("clang") != std::string::npos || name.find("icpx") != std::string::npos) {
    append(flags, {"-fsanitize=thread", "-fno-sanitize-link-runtime"});
    return flags;
  }
  // g++ has no option to leave out its own runtime. But what it hands to the preprocessor reaches the
  // compiler proper, and not the linker.
  if (given.phase == last_phase::link) flags.emplace_back("-Xpreprocessor");
  append(flags, {"-fsanitize=thread", "-Wno-tsan", "-fno-builtin-memcpy", "-fno-builtin-memmove",
                 "-fno-builtin-memset"});
  return flags;
}

arguments hook_link_flags(const options& given, const installation& tools) {
  arguments flags;
  if (given.checks) flags = {as_built::check_link_option, tools.library_directory / "libcohort_check.a"};
  if (given.checks || given.races)
    append(flags, {as_built::races_link_option, tools.library_directory / "libcohort_races.a"});
  return flags;
}

}  // namespace cohort::driver
