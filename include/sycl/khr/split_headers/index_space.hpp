#pragma once

#include <sycl/khr/split_headers/version.hpp>

#include <sycl/item.hpp>
#include <sycl/nd_item.hpp>
#include <sycl/nd_range.hpp>
