#pragma once

#include <sycl/khr/split_headers/version.hpp>

#include <sycl/builtins/math.hpp>
#include <sycl/builtins/math_parts.hpp>
#include <sycl/builtins/native.hpp>
