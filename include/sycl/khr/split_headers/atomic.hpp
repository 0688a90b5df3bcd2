#pragma once

#include <sycl/khr/split_headers/version.hpp>

#include <sycl/atomic.hpp>
#include <sycl/atomic_ref.hpp>
