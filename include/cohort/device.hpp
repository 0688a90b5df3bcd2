// Everything that works inside a kernel without Cohort's runtime. Under nvcc or clang's CUDA mode, include
// this and use it in an ordinary __global__ function; `this_work_item` gives the groups.
#pragma once

#include <cohort/location.hpp>
#include <cohort/partition.hpp>
#include <cohort/split_barrier.hpp>
#include <cohort/warp.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/bit_cast.hpp>
#include <sycl/detail/kernel_features.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/ext/oneapi/experimental/ballot_group.hpp>
#include <sycl/ext/oneapi/experimental/clock.hpp>
#include <sycl/ext/oneapi/experimental/fixed_size_group.hpp>
#include <sycl/ext/oneapi/experimental/group_load_store.hpp>
#include <sycl/ext/oneapi/experimental/opportunistic_group.hpp>
#include <sycl/ext/oneapi/experimental/tangle_group.hpp>
#include <sycl/ext/oneapi/sub_group_mask.hpp>
#include <sycl/half.hpp>
#include <sycl/joint_algorithms.hpp>
#include <sycl/khr/group_interface.hpp>
#include <sycl/khr/work_item_queries.hpp>
#include <sycl/marray.hpp>
#include <sycl/vec.hpp>
