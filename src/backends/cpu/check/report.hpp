// Findings as reports: on standard error, and as exceptions for the queue's handler.
#pragma once

#include "backends/cpu/check/findings.hpp"
#include "runtime/device.hpp"

namespace cohort::check {

/// A report that an earlier launch has printed is only counted, and the count is printed at exit.
void report(std::vector<finding> found, const runtime::kernel_record& kernel,
            const runtime::launch_plan& plan, runtime::error_log& errors);

}  // namespace cohort::check
