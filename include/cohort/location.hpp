// Where the calling work-item is running. This header also stands alone, in C++17, CUDA, HIP and DPC++
// builds: see docs/locations.md.
#pragma once

#include <sycl/khr/execution_location.hpp>
