// cohort++: runs the GPU's compiler pass over each source, and then the host's compiler over the whole
// command.
#include <cstdio>
#include <optional>

#include "architectures.hpp"
#include "flags.hpp"
#include "gpu_code.hpp"
#include "process.hpp"
#include "races.hpp"

namespace cohort::driver {
namespace {

namespace fs = std::filesystem;

fs::path make_keep_directory(const std::string& directory) {
  std::error_code failure;
  fs::create_directories(directory, failure);
  if (failure)
    throw usage_error("--keep=" + directory + ": " + failure.message() + ". Name a writable directory");
  return directory;
}

bool is_gcc(const fs::path& compiler) {
  std::error_code ignored;
  const fs::path resolved = compiler.is_absolute() ? fs::canonical(compiler, ignored) : compiler;
  const std::string name = resolved.filename();
  return name.find("g++") != std::string::npos && name.find("clang") == std::string::npos;
}

void build(const options& given, const installation& tools) {
  if (!given.has_inputs && !given.asks_compiler) throw usage_error("no input files. See cohort++ --help");
  arguments shared;
  if (!given.is_launcher) append(shared, {"-isystem", tools.include_directory});
  if (given.timeline) shared.emplace_back("-DCOHORT_WITH_TIMELINE");

  arguments command{!given.library_compiler.empty() ? given.library_compiler
                    : tools.plugin.empty()          ? tools.fallback_compiler
                                                    : tools.clang};
  std::optional<temporary_directory> scratch;
  if (!given.sources.empty()) {
    append(command, shared);
    if (given.library_compiler.empty() && !tools.plugin.empty()) {
      append(command, {"-fplugin=" + tools.plugin.string(), "-fpass-plugin=" + tools.plugin.string(),
                       // The plugin finds the end of a loop statement by its blocks' names.
                       "-fno-discard-value-names", "-DCOHORT_WITH_PLUGIN",
                       // SYCL allows a kernel's attributes before a lambda's parameters.
                       "-Wno-c++23-lambda-attributes"});
    }
    // At -O2, g++ vectorises no loop that needs a run-time check, and the loop over work-items does.
    if (is_gcc(command.front())) command.emplace_back("-fvect-cost-model=dynamic");
    command.emplace_back("-fstack-clash-protection");  // Or a large frame steps over its stack's guard.
    if (given.races) append(command, race_compile_flags(command.front(), given));
    const arguments architectures = choose_architectures(given, tools);
    const bool only_reads =
        given.phase == last_phase::preprocess && given.listed_headers == header_scope::none;
    if (!architectures.empty() && !only_reads) {
      const fs::path directory =
          given.keep_directory.empty() ? scratch.emplace().path() : make_keep_directory(given.keep_directory);
      append(command, gpu_compiler(given, tools, architectures, shared, directory).run());
    }
  }
  append(command, given.for_host);
  // Editors learn the include path from the compiler's own answer to -E -v.
  if (given.verbose && given.phase == last_phase::preprocess) command.emplace_back("-v");
  if (given.phase == last_phase::link && given.has_inputs) {
    append(command, {"-x", "none"});
    if (given.races) append(command, race_link_flags(tools));
    append(command, {tools.runtime_library, tools.hwloc_library, "-lpthread", "-ldl"});
  }
  run(command, given.verbose);
}

}  // namespace
}  // namespace cohort::driver

int main(int argc, char** argv) {
  using namespace cohort::driver;
  try {
    const options given = parse_options({argv + 1, argv + argc});
    const installation tools = find_installation(given.cuda_path);
    if (given.wants_help) {
      std::fputs(help_text, stdout);
    } else if (given.wants_version || (given.verbose && !given.has_inputs)) {
      std::printf(
          "cohort++ %s\ncompiler: %s\nCUDA toolkit: %s\n", COHORT_VERSION,
          (tools.plugin.empty() ? tools.fallback_compiler + " (library route only)" : tools.clang).c_str(),
          tools.cuda.empty() ? "none" : tools.cuda.c_str());
    } else {
      build(given, tools);
    }
    return 0;
  } catch (const tool_failure& failure) {
    return failure.status;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "cohort++: error: %s\n", failure.what());
    return 1;
  }
}
