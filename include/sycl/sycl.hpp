// SYCL 2020 with the oneAPI and Khronos group extensions, as Cohort implements them.
#pragma once

// First, since other headers ask whether it is there.
#include <sycl/khr/split_headers/version.hpp>

// Programs written for other implementations count on these.
#include <algorithm>
#include <array>
#include <cassert>
#include <climits>
#include <cmath>
#include <cohort/detail/lean_chrono.hpp>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <unordered_map>

#include <cohort/device.hpp>
#include <sycl/accessor.hpp>
#include <sycl/builtins.hpp>
#include <sycl/byte.hpp>
#include <sycl/device_selectors.hpp>
#include <sycl/ext/intel/usm_pointers.hpp>
#include <sycl/ext/oneapi/experimental/async_alloc/async_alloc.hpp>
#include <sycl/ext/oneapi/experimental/bfloat16_math.hpp>
#include <sycl/ext/oneapi/experimental/builtins.hpp>
#include <sycl/ext/oneapi/experimental/device_architecture.hpp>
#include <sycl/ext/oneapi/experimental/device_global.hpp>
#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>
#include <sycl/ext/oneapi/experimental/graph.hpp>
#include <sycl/ext/oneapi/experimental/group_sort.hpp>
#include <sycl/ext/oneapi/experimental/root_group.hpp>
#include <sycl/ext/oneapi/get_kernel_info.hpp>
#include <sycl/ext/oneapi/group_local_memory.hpp>
#include <sycl/ext/oneapi/older_names.hpp>
#include <sycl/ext/oneapi/work_group_scratch_memory.hpp>
#include <sycl/host_accessor.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/khr/dynamic_addrspace_cast.hpp>
#include <sycl/khr/static_addrspace_cast.hpp>
#include <sycl/local_accessor.hpp>
#include <sycl/queue.hpp>
#include <sycl/reduction.hpp>
#include <sycl/scalar_aliases.hpp>
#include <sycl/stream.hpp>
#include <sycl/usm.hpp>
