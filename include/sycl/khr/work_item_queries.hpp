// Khronos's spelling of the free-function work-item queries.
#pragma once

#include <sycl/ext/oneapi/free_function_queries.hpp>

namespace sycl::khr {

using ext::oneapi::experimental::this_group;
using ext::oneapi::experimental::this_nd_item;
using ext::oneapi::experimental::this_sub_group;

}  // namespace sycl::khr
