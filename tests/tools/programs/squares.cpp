// Prints the kind of device and the sum of ten squares, or the error that stopped it.
#include <cstdio>
#include <sycl/sycl.hpp>

int main() try {
  sycl::queue q;
  int* const squares = sycl::malloc_host<int>(10, q);
  q.parallel_for(10, [=](int i) { squares[i] = i * i; }).wait();
  int sum = 0;
  for (int i = 0; i < 10; ++i) sum += squares[i];
  sycl::free(squares, q);
  std::printf("%s %d\n", q.get_device().is_gpu() ? "gpu" : "cpu", sum);
} catch (const sycl::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
