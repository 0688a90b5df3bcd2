// The compiler's own command line, an argument at a time.
#pragma once

#include "base/arguments.hpp"

namespace cohort::driver {

/// What cohort++ has to know about an argument.
enum class role {
  for_every_pass,
  for_host,         ///< It cannot apply to a GPU: linking, the form of the output, or the host's processor.
  instrumentation,  ///< The same, but it may define a macro, which every pass must see.
  input,
  linker_input,  ///< Such as -lm or -Wl,--version, with which a compiler links even if it has no file.
  output,
  language,
  standard,
  level,
  debug_info,
  no_debug_info,
  only_compile,
  only_check_syntax,
  only_preprocess,
  only_list_macros,
  no_line_markers,
  only_list_all_headers,
  only_list_user_headers,
  list_all_headers,
  list_user_headers,
  question,  ///< Such as -dumpversion, which needs no input.
  only_print_commands,
  forced_include,
  precompiled_header,
  shared_library,
  save_temporaries,
  long_double_as_double,
  openmp_offload,
};

struct compiler_argument {
  role kind;
  arguments words;  ///< As they were written.
  std::string value;
};

/// Replaces each @file by the words in it.
arguments expand_response_files(const arguments& given);

/// Reads the argument that starts at `all[next]`, and steps `next` past it.
compiler_argument read_argument(const arguments& all, std::size_t& next);

}  // namespace cohort::driver
