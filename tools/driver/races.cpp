#include "races.hpp"

#include "build_facts.hpp"

namespace cohort::driver {

arguments race_compile_flags(const std::filesystem::path& compiler, const options& given) {
  for (const std::string& flag : given.for_host) {
    const auto has = [&](const char* part) { return flag.find(part) != std::string::npos; };
    const bool is_rival =
        flag.starts_with("-fsanitize=") && (has("thread") || has("address") || has("memory"));
    if (is_rival || flag.starts_with("-flto"))
      throw usage_error("--races cannot be combined with " + flag + ". Make a separate build for each");
  }
  std::error_code ignored;
  const std::string name = std::filesystem::weakly_canonical(compiler, ignored).filename();
  // Line tables let a report name the source.
  arguments flags{"-DCOHORT_WITH_RACES", "-g1"};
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

arguments race_link_flags(const installation& tools) {
  return {as_built::races_link_option, tools.library_directory / "libcohort_races.a"};
}

}  // namespace cohort::driver
