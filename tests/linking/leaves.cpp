// Functions that call no other file's, beside a kernel.
#include "library.hpp"

static library::exp::device_global<int> same_name{11};
constexpr sycl::specialization_id<int> private_constant{2};

namespace library {

exp::device_global<int> shared_count{100};

#ifdef SYCL_EXT_ONEAPI_WORK_GROUP_STATIC
exp::work_group_static<int> of_work_group;
int read_of_work_group() { return of_work_group; }
#endif

int triple(int value) { return 3 * value; }
int private_of_leaves() { return same_name; }

int read_constants(sycl::kernel_handler from) {
  return from.get_specialization_constant<shared_constant>() +
         1000 * from.get_specialization_constant<private_constant>();
}

template <class T>
SYCL_EXTERNAL T root_of(T value) {
  return sycl::sqrt(value);
}
template float root_of(float);

interval::interval(int middle, int radius) : low(middle - radius), high(middle + radius) {}
interval interval::widened() const { return {(low + high) / 2, high - low}; }

interval interval_for_device([[maybe_unused]] interval given) {
#ifdef __SYCL_DEVICE_ONLY__
  return given;
#else
  return {0, 0};
#endif
}

void launch_in_library(sycl::queue& q, int* out) {
  q.single_task([=] { *out = triple_plus_one(triple(shared_count)); });
}

}  // namespace library
