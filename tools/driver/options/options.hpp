// cohort++'s command line: its own options, and what it must know about the compiler's.
#pragma once

#include <optional>

#include "base/installation.hpp"
#include "toolchains/toolchain.hpp"

namespace cohort::driver {

enum class last_phase { list_headers, preprocess, check_syntax, compile, link };

/// Which headers -MD and its kin ask to have listed.
enum class header_scope { none, user, all };

struct options {
  std::optional<std::string> gpu;  ///< As given to --gpu.
  std::string library_compiler;    ///< Empty on the plugin route.
  bool races = false;
  bool checks = false;  ///< It includes what `races` asks for.
  bool timeline = false;
  bool static_runtime = false;
  bool verbose = false;
  bool wants_help = false;
  bool wants_version = false;
  /// The command is CMake's, and has the include path already.
  bool is_launched = false;
  std::string keep_directory;
  std::vector<toolchain_option> for_toolchains;

  // From DPC++'s and AdaptiveCpp's flags.
  bool asks_for_sycl = false;                   ///< With -fsycl.
  std::vector<foreign_target> foreign_targets;  ///< --gpu overrides these.
  arguments for_host_alone;
  arguments for_gpu_alone;
  arguments for_every_device;  ///< Those of the former that name no target.

  last_phase phase = last_phase::link;
  bool has_debug_info = false;
  bool has_inputs = false;
  bool has_c_sources = false;
  bool asks_compiler = false;
  bool only_prints_commands = false;
  bool precompiles = false;  ///< The sources are headers.
  bool lists_macros = false;
  bool omits_line_markers = false;
  bool links_shared_library = false;
  bool is_long_double_double = false;
  header_scope listed_headers = header_scope::none;
  std::string output;
  std::string precompiled_header;
  arguments forced_includes;
  arguments sources;  ///< Those in C++.
  arguments preprocessed_sources;
  arguments saving_temporaries;
  arguments instrumentation;
  arguments for_host;  ///< Everything that is not Cohort's own, in order.
  arguments for_gpu;   ///< The same, less what cannot apply.
};

options parse_options(const arguments& given, alias started_as);

std::string help_text();

inline bool uses_plugin(const options& given, const installation& tools) {
  return given.library_compiler.empty() && !tools.plugin.empty();
}

}  // namespace cohort::driver
