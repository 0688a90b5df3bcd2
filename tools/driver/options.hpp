// cohort++'s command line: its own options, and what it must know about the compiler's.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace cohort::driver {

using arguments = std::vector<std::string>;

/// What the user can mend. It is printed as it is.
struct usage_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class last_phase { preprocess, compile, link };

struct options {
  std::optional<std::string> gpu;  ///< As given to --gpu.
  std::string library_compiler;    ///< Empty on the plugin route.
  bool timeline = false;
  bool verbose = false;
  bool wants_help = false;
  bool wants_version = false;
  /// CMake calls cohort++ in front of its own compile command, which has the include path already.
  bool is_launcher = false;
  std::string keep_directory;

  last_phase phase = last_phase::link;
  bool has_debug_info = false;
  bool has_inputs = false;
  arguments sources;
  arguments for_host;  ///< Everything that is not Cohort's own, in order.
  arguments for_gpu;   ///< The part of it that shapes the source's meaning.
};

options parse_options(const arguments& given);

extern const char* const help_text;

}  // namespace cohort::driver
