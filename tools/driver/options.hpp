// cohort++'s command line: its own options, and what it must know about the compiler's.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cohort::driver {

using arguments = std::vector<std::string>;

/// What the user can mend. It is printed as it is.
struct usage_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class last_phase { preprocess, compile, link };

/// Which headers -MD and its kin ask to have listed.
enum class header_scope { none, user, all };

struct options {
  std::optional<std::string> gpu;  ///< As given to --gpu.
  std::string library_compiler;    ///< Empty on the plugin route.
  bool races = false;
  bool timeline = false;
  bool verbose = false;
  bool wants_help = false;
  bool wants_version = false;
  /// CMake calls cohort++ in front of its own compile command, which has the include path already.
  bool is_launcher = false;
  std::string keep_directory;

  // From DPC++'s flags. --gpu overrides the first three.
  bool targets_nvidia = false;
  arguments target_architectures;
  std::string foreign_target;
  std::string cuda_path;
  arguments for_ptxas;
  arguments for_host_alone;
  arguments for_gpu_alone;

  last_phase phase = last_phase::link;
  bool has_debug_info = false;
  bool has_inputs = false;
  bool asks_compiler = false;  ///< -dumpversion and the like, which need no input.
  bool precompiles = false;    ///< The sources are headers.
  header_scope listed_headers = header_scope::none;
  std::string output;
  std::string precompiled_header;
  arguments forced_includes;
  arguments sources;
  arguments for_host;  ///< Everything that is not Cohort's own, in order.
  arguments for_gpu;   ///< The part of it that shapes the source's meaning.
};

/// Whether the next word belongs to this flag of the compiler's.
bool takes_separate_value(std::string_view flag);

options parse_options(const arguments& given);

extern const char* const help_text;

}  // namespace cohort::driver
