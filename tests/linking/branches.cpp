// Functions alone, some of which call those of leaves.cpp.
#include "library.hpp"

static library::exp::device_global<int> same_name{22};

namespace library {

int triple_plus_one(int value) { return triple(value) + 1; }
int private_of_branches() { return same_name; }
void add_to_shared_count(int amount) { shared_count += amount; }

std::size_t own_global_id() { return sycl::ext::oneapi::this_work_item::get_nd_item<1>().get_global_id(0); }

int sum_over_work_group(sycl::nd_item<1> item, int value) {
  return sycl::reduce_over_group(item.get_group(), value, sycl::plus<>{});
}

int sum_over_launch(sycl::nd_item<1> item, int value) {
  return sycl::reduce_over_group(item.ext_oneapi_get_root_group(), value, sycl::plus<>{});
}

}  // namespace library
