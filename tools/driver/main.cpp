// cohort++: runs the GPU's compiler pass over each source, and then the host's compiler over the whole
// command.
#include <cohort/abi.hpp>
#include <cstdio>
#include <optional>

#include "base/process.hpp"
#include "cache_key.hpp"
#include "cpu_pass.hpp"
#include "gpu_code.hpp"
#include "instrumentation.hpp"
#include "linking.hpp"
#include "predefined_macros.hpp"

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

arguments flags_for_every_pass(const options& given, const installation& tools) {
  arguments flags = sycl_macros(tools);
  if (!given.is_launched) append(flags, {"-isystem", tools.include_directory});
  if (given.timeline) flags.emplace_back("-DCOHORT_WITH_TIMELINE");
  if (!uses_plugin(given, tools)) {
    flags.emplace_back("-DCOHORT_LIBRARY_ROUTE");
    return flags;
  }
  append(flags, {"-fplugin=" + tools.plugin.string(), "-fpass-plugin=" + tools.plugin.string(),
                 "-DCOHORT_WITH_PLUGIN=" + std::to_string(COHORT_ABI),
                 // SYCL allows a kernel's attributes before a lambda's parameters.
                 "-Wno-c++23-lambda-attributes"});
  return flags;
}

std::string host_compiler(const options& given, const installation& tools) {
  if (uses_plugin(given, tools)) return tools.clang;
  return given.library_compiler.empty() ? tools.fallback_compiler : given.library_compiler;
}

arguments host_command(const options& given, const installation& tools, const arguments& from_gpu) {
  const std::string compiler = host_compiler(given, tools);
  const bool is_c_compiler = tools.started_as == alias::oneapi_c;
  const bool compiles = !given.sources.empty() || !given.preprocessed_sources.empty();
  arguments command{compiler};
  if (is_c_compiler) command.emplace_back("--driver-mode=gcc");
  if (given.has_c_sources) append(command, identity_macros(tools));
  if (compiles) {
    append(command, flags_for_every_pass(given, tools));
    // At -O2, g++ vectorises no loop that needs a run-time check, and the loop over work-items does.
    if (is_gcc(compiler)) command.emplace_back("-fvect-cost-model=dynamic");
    command.emplace_back("-fstack-clash-protection");  // Or a large frame steps over its stack's guard.
    append(command, instrumenting_flags(compiler, given, tools));
  }
  // So that CMake's build compiles the source again once the plugin has been rebuilt.
  if (compiles && uses_plugin(given, tools) && given.is_launched &&
      given.listed_headers == header_scope::all) {
    for (const fs::path& part : plugin_parts(tools))
      append(command, {"-Xclang", "-fdepfile-entry=" + part.string()});
  }
  if (compiles && uses_plugin(given, tools)) append(command, flags_for_cpu_pass(given));
  append(command, from_gpu);
  append(command, given.for_host);
  // The plugin finds the end of a loop statement by its blocks' names.
  if (compiles && uses_plugin(given, tools)) command.emplace_back("-fno-discard-value-names");
  // From the compiler's answer, editors learn the include path, and build systems the libraries too.
  if (given.verbose) command.emplace_back("-v");
  const bool links_sycl = !is_c_compiler || compiles || given.asks_for_sycl;
  if (given.phase == last_phase::link && given.has_inputs && links_sycl)
    append(command, runtime_link_flags(given, tools));
  return command;
}

bool is_standard_input(const std::string& source) { return is_one_of(source, {"-", "/dev/stdin"}); }

bool reads_standard_input(const options& given) {
  return std::ranges::any_of(given.sources, is_standard_input);
}

bool is_named_pipe(const std::string& source) {
  std::error_code ignored;
  return !is_standard_input(source) && fs::is_fifo(source, ignored);
}

gpu_targets targets_of(gpu_targets toolchains, const options& given, const installation& tools) {
  if (given.sources.empty() && given.preprocessed_sources.empty()) return {};
  gpu_targets targets = choose_targets(std::move(toolchains), given, tools);
  if (targets.empty()) return targets;
  const bool has_one_reading =
      !given.preprocessed_sources.empty() || std::ranges::any_of(given.sources, is_named_pipe);
  // Nothing that a GPU's pass could add is asked for, or no cache would keep the answer.
  if (given.phase <= last_phase::preprocess &&
      (given.lists_macros || has_one_reading || reads_standard_input(given)))
    return {};
  if (!has_one_reading) return targets;
  throw usage_error(
      "GPU code needs two passes over the source, and a named pipe or a preprocessed file allows one. Put "
      "it in a file as it was written, or use --gpu=none");
}

/// With -save-temps, clang would compile the preprocessed text, in which kernels cannot be paired. So a run
/// of its own makes the temporary files.
void save_temporaries(const options& given, const installation& tools) {
  arguments command = host_command(given, tools, {});
  append(command, given.saving_temporaries);
  command.emplace_back("-w");
  run(command, given.verbose);
}

/// Whether the command stops short of the plugin, and may be a compiler cache's or a build system's.
bool only_reads_files(const options& given) {
  return given.phase <= last_phase::preprocess && !given.lists_macros && !given.only_prints_commands &&
         !given.sources.empty() && !reads_standard_input(given);
}

void build(const options& given, const installation& tools, gpu_targets toolchains) {
  if (!given.has_inputs && !given.asks_compiler) throw usage_error("no input files. See cohort++ --help");
  const gpu_targets targets = targets_of(std::move(toolchains), given, tools);
  const bool saves_temporaries = !given.saving_temporaries.empty();
  if (reads_standard_input(given) && !given.only_prints_commands) replay_standard_input();
  std::optional<temporary_directory> scratch;
  std::optional<gpu_compiler> gpu;
  diagnostics said(given.verbose);
  arguments from_gpu;
  if (!targets.empty()) {
    const fs::path directory = !given.keep_directory.empty() ? make_keep_directory(given.keep_directory)
                               : saves_temporaries           ? "."
                                                             : scratch.emplace().path();
    try {
      from_gpu =
          gpu.emplace(given, tools, targets, flags_for_every_pass(given, tools), directory, said).run();
    } catch (const tool_failure&) {
      said.show_held();
      throw;
    }
  }
  if (saves_temporaries) save_temporaries(given, tools);
  cpu_reading on_cpu;
  if (only_reads_files(given) && uses_plugin(given, tools) &&
      std::ranges::none_of(given.sources, is_named_pipe))
    on_cpu = read_as_cpu_pass(given, host_command(given, tools, {}));
  if (given.listed_headers != header_scope::none) {
    for (const std::string& header : on_cpu.headers)
      append(from_gpu, {"-Xclang", "-fdepfile-entry=" + header});
  }
  const auto host_pass = [&] { said.run_host_pass(host_command(given, tools, from_gpu)); };
  // A compiler cache has to be told what else decides the object file.
  const bool needs_key = given.phase == last_phase::preprocess && only_reads_files(given) &&
                         (!on_cpu.text.empty() || depends_on_machine(given, tools));
  if (!needs_key) return host_pass();
  if (gpu) on_cpu.headers.merge(gpu->included_headers());
  preprocess_with_key(
      given, cache_key(given, tools, targets, on_cpu.text + (gpu ? gpu->preprocessed() : ""), on_cpu.headers),
      host_pass);
}

/// Build systems choose flags by the compiler's own words, and take the first number for its version.
void print_version(const options& given, const installation& tools, const gpu_targets& toolchains) {
  const std::string compiler = host_compiler(given, tools);
  std::printf("Cohort, driving %s", output_of({compiler, "--version"}, false).c_str());
  std::printf("cohort++ %s\ncompiler: %s%s\n", COHORT_VERSION, compiler.c_str(),
              tools.plugin.empty() ? " (library route only)" : "");
  for (const gpu_target& each : toolchains) std::puts(each.tools->version_line().c_str());
}

/// CMake runs `cohort++ OPTIONS --through=WORD... --launcher COMPILER ARGUMENTS`. The words, if there are
/// any, are the target's own launcher, such as ccache, which is to take cohort++ for the compiler.
arguments without_cmakes_compiler(const char* self, const arguments& given) {
  const auto marker = std::ranges::find(given, "--launcher");
  if (given.end() - marker < 2) return given;
  constexpr std::string_view through = "--through=";
  arguments launcher;
  arguments own{"--launched"};
  for (const std::string& word : std::span(given.begin(), marker)) {
    word.starts_with(through) ? launcher.push_back(word.substr(through.size())) : own.push_back(word);
  }
  own.insert(own.end(), marker + 2, given.end());
  if (launcher.empty()) return own;
  launcher.emplace_back(self);
  append(launcher, own);
  become(launcher);
}

}  // namespace
}  // namespace cohort::driver

int main(int argc, char** argv) {
  using namespace cohort::driver;
  try {
    const installation tools = find_installation();
    const options given =
        parse_options(without_cmakes_compiler(argv[0], {argv + 1, argv + argc}), tools.started_as);
    gpu_targets toolchains = find_toolchains(given);
    if (given.wants_help) {
      std::fputs(help_text().c_str(), stdout);
    } else if (given.wants_version || (given.verbose && !given.has_inputs && !given.asks_compiler)) {
      print_version(given, tools, toolchains);
    } else {
      build(given, tools, std::move(toolchains));
    }
    return 0;
  } catch (const tool_failure& failure) {
    return failure.status;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "cohort++: error: %s\n", failure.what());
    return 1;
  }
}
