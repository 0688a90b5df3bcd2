// The small program whose compile time compare_with_dpcpp.py measures.
#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue;
  int* const values = sycl::malloc_shared<int>(64, queue);
  queue.parallel_for(sycl::range<1>{64}, [=](sycl::id<1> i) { values[i] = static_cast<int>(i); }).wait();
  return values[63] == 63 ? 0 : 1;
}
