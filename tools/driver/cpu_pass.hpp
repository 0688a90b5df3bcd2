// The driver's part in the CPU's pass. The plugin runs that pass, but only in a command that makes code.
#pragma once

#include <set>

#include "options/options.hpp"

namespace cohort::driver {

/// What the plugin has to know for it.
arguments flags_for_cpu_pass(const options& given);

struct cpu_reading {
  std::string text;  ///< Under -E, of a source that has Cohort's headers.
  std::set<std::string> headers;
};

/// For a `host_command` that only preprocesses or lists headers: what the CPU's pass would read.
cpu_reading read_as_cpu_pass(const options& given, arguments host_command);

}  // namespace cohort::driver
