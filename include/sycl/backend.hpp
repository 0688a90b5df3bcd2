#pragma once

#include <iosfwd>

#include <sycl/khr/split_headers/version.hpp>

namespace sycl {

/// A simulated GPU has its vendor's back end. No other device has one of the last two.
enum class backend { ext_cohort_cpu, ext_oneapi_cuda, opencl, ext_oneapi_level_zero, ext_oneapi_hip };

/// Prints the enumerator's name, as DPC++ does.
std::ostream& operator<<(std::ostream& out, backend which);

}  // namespace sycl
