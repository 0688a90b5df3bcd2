// Compiled twice, with two values. Each copy prints its own before main.
#include <cstdio>
#include <sycl/sycl.hpp>

#ifndef VALUE
#define VALUE 0
#endif

static int print_value() {
  sycl::queue q;
  int* const value = sycl::malloc_host<int>(1, q);
  q.single_task([=] { *value = VALUE; }).wait();
  const int letters = std::printf("%d\n", *value);
  sycl::free(value, q);
  return letters;
}

[[maybe_unused]] static const int printed = print_value();
