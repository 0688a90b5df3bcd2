// Findings as reports: on standard error, and as exceptions for the queue's handler.
#pragma once

#include "backends/cpu/check/findings.hpp"
#include "runtime/device.hpp"

namespace cohort::check {

/// A report that an earlier launch has printed is only counted, and the count is printed at exit.
void report(std::vector<finding> found, const runtime::kernel_record& kernel,
            const runtime::launch_plan& plan, runtime::error_log& errors);

/// For a fault of the host, a copy or a fill. It is printed once, and fails the process. False if it is
/// suppressed.
bool report(const rule& broken, const std::vector<evidence>& lines);

}  // namespace cohort::check
