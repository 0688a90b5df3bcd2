// Device code that lives in a static library.
#pragma once

#include <sycl/sycl.hpp>

namespace library {

namespace exp = sycl::ext::oneapi::experimental;

SYCL_EXTERNAL int triple(int value);
/// Calls `triple`, which is in another file again.
extern "C" SYCL_EXTERNAL int triple_plus_one(int value);

template <class T>
SYCL_EXTERNAL T root_of(T value);

struct interval {
  SYCL_EXTERNAL interval(int middle, int radius);
  SYCL_EXTERNAL interval widened() const;
  int low, high;
};

/// These ask about the launch, and use the collectives' local memory, with no help from the kernel.
SYCL_EXTERNAL std::size_t own_global_id();
SYCL_EXTERNAL int sum_over_work_group(sycl::nd_item<1> item, int value);
SYCL_EXTERNAL int sum_over_launch(sycl::nd_item<1> item, int value);

#if __has_attribute(cohort_external)  // Without the plugin's front end, only a function can have it.
SYCL_EXTERNAL
#endif
extern exp::device_global<int> shared_count;
SYCL_EXTERNAL void add_to_shared_count(int amount);
/// Each file has a static device_global of the same name.
SYCL_EXTERNAL int private_of_leaves();
SYCL_EXTERNAL int private_of_branches();

#ifdef SYCL_EXT_ONEAPI_WORK_GROUP_STATIC
extern exp::work_group_static<int> of_work_group;
SYCL_EXTERNAL int read_of_work_group();
#endif

/// Gives it back under __SYCL_DEVICE_ONLY__, and otherwise an empty one.
SYCL_EXTERNAL interval interval_for_device(interval given);

inline constexpr sycl::specialization_id<int> shared_constant{1};
/// That, and a thousand times a private constant whose name the test has too.
SYCL_EXTERNAL int read_constants(sycl::kernel_handler from);

/// A kernel in the file that defines `triple`.
void launch_in_library(sycl::queue& q, int* out);

}  // namespace library
