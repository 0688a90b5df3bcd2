// cohort++: runs the GPU's compiler pass over each source, and then the host's compiler over the whole
// command.
#include <cstdio>
#include <optional>

#include "gpu_code.hpp"
#include "process.hpp"

namespace cohort::driver {
namespace {

namespace fs = std::filesystem;

/// Builds the images, and returns the flags that make the host's pass embed them.
arguments build_gpu_images(const arguments& architectures, const fs::path& directory, const arguments& shared,
                           const options& given, const installation& tools) {
  std::string list;
  for (const std::string& each : architectures) list += (list.empty() ? "" : ",") + each;
  // Host mode numbers lambdas as device mode does, so a kernel has one name in both passes.
  arguments flags{"-Xclang", "-fsycl-is-host", "-DCOHORT_WITH_GPU_IMAGE", "-mllvm",
                  "-cohort-gpu-architectures=" + list};
  for (std::size_t i = 0; i < given.sources.size(); ++i) {
    const std::string& source = given.sources[i];
    if (source == "-")
      throw usage_error("GPU code needs two passes over the source. Put it in a file, or use --gpu=none");
    const std::string stem =
        directory / (fs::path(source).stem().string() + (i == 0 ? "" : "." + std::to_string(i)));
    const fs::path image = build_gpu_image(source, stem, architectures, shared, given, tools);
    append(flags, {"-mllvm", "-cohort-source=" + source, "-mllvm", "-cohort-gpu-image=" + image.string()});
  }
  return flags;
}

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
  if (!given.has_inputs) throw usage_error("no input files. See cohort++ --help");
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
                       // SYCL allows a kernel's attributes before a lambda's parameters.
                       "-Wno-c++23-lambda-attributes"});
    }
    // At -O2, g++ vectorises no loop that needs a run-time check, and the loop over work-items does.
    if (is_gcc(command.front())) command.emplace_back("-fvect-cost-model=dynamic");
    const arguments architectures = choose_architectures(given, tools);
    if (!architectures.empty() && given.phase != last_phase::preprocess) {
      const fs::path directory =
          given.keep_directory.empty() ? scratch.emplace().path() : make_keep_directory(given.keep_directory);
      append(command, build_gpu_images(architectures, directory, shared, given, tools));
    }
  }
  append(command, given.for_host);
  if (given.phase == last_phase::link) {
    append(command, {"-x", "none", tools.runtime_library, tools.hwloc_library, "-pthread", "-ldl"});
  }
  run(command, given.verbose);
}

}  // namespace
}  // namespace cohort::driver

int main(int argc, char** argv) {
  using namespace cohort::driver;
  try {
    const options given = parse_options({argv + 1, argv + argc});
    const installation tools = find_installation();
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
