#pragma once

#include <sycl/khr/split_headers/version.hpp>

#include <sycl/specialization_constants.hpp>
