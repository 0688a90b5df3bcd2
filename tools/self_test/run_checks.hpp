// Runs the self-test's kernels in a process of their own, so that one that hangs or crashes is only a line of
// the report.
#pragma once

#include "runtime/device.hpp"

namespace cohort::self_test {

/// At each sub-group size that the device lists. `seconds` is the limit of each check.
bool passes_on(const runtime::device& device, double seconds);

}  // namespace cohort::self_test
