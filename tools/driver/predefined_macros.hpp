// The macros that a source sees before any header.
#pragma once

#include "base/arguments.hpp"
#include "base/installation.hpp"

namespace cohort::driver {

/// Flags that say who the compiler is, in C and C++ alike.
arguments identity_macros(const installation& tools);

/// Those, and what a SYCL compiler adds for C++.
arguments sycl_macros(const installation& tools);

}  // namespace cohort::driver
