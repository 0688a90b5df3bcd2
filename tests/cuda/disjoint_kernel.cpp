// In a file of its own, since only an optimised kernel has a twin.
#include <sycl/sycl.hpp>

void launch_copy(sycl::queue& q, const int* from, int* to, int count) {
  q.single_task([=] {
    for (int i = 0; i < count; ++i) to[i] = from[i] + 1;
  });
}
