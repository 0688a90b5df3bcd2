// A kernel with no tangle, and with -DWITH_TANGLE another beside it that calls the same helper.
#include <sycl/sycl.hpp>

[[gnu::noinline]] int shared_helper(sycl::sub_group lanes, int value) {
  for (int turn = 0; turn < 3; ++turn) {
    if (sycl::any_of_group(lanes, value % 2 == 0)) value += turn;
  }
  return value;
}

struct plain_kernel {
  int* out;
  void operator()(sycl::nd_item<1> item) const {
    int& own = out[item.get_global_id(0)];
    own = shared_helper(item.get_sub_group(), own);
    if (own > 3) own = 3;
  }
};

void launch(sycl::queue& queue, int* out) {
  queue.parallel_for(sycl::nd_range<1>{64, 64}, plain_kernel{out});
}

#ifdef WITH_TANGLE
void launch_other(sycl::queue& queue, int* out) {
  queue.parallel_for(sycl::nd_range<1>{64, 64}, [out](sycl::nd_item<1> item) {
    int& own = out[item.get_global_id(0)];
    if (shared_helper(item.get_sub_group(), own) > 3)
      own = sycl::ext::oneapi::experimental::entangle(item.get_sub_group()).leader() ? 1 : 0;
    own = shared_helper(item.get_sub_group(), own);
  });
}
#endif
