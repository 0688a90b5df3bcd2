// In a file of its own, since it is a whole image that has no bound on its stack.
#include <sycl/sycl.hpp>

namespace {
int tangled(int n) { return n < 2 ? 1 : tangled(n - 1) ^ tangled(n - 2) * 3; }
}  // namespace

void launch_recursive(sycl::queue q) {
  q.single_task([depth = 1, out = static_cast<int*>(nullptr)] {
    if (out != nullptr) *out = tangled(depth);
  });
}
