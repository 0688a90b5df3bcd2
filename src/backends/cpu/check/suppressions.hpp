// The reports that the file in COHORT_SUPPRESS asks to leave out.
#pragma once

#include <string>
#include <vector>

#include "backends/cpu/check/findings.hpp"

namespace cohort::check {

/// Reads it, unless that has been done. Throws errc::invalid, with the line and what is allowed.
void read_suppressions();

/// `kernel` is its name, or empty.
bool is_suppressed(const rule& broken, const std::vector<evidence>& lines, const std::string& kernel);

}  // namespace cohort::check
