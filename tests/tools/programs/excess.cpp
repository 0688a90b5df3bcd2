// Kernels that ask for more than PTX has. Each line that must be named says what its error must say.
#include <sycl/sycl.hpp>

struct node {
  const node* next;
  int value;
};
constexpr node ring[2] = {{ring + 1, 1}, {ring, 2}};

struct mixed {
  long double unused;
  int value;
};
constexpr mixed table[2] = {{1.5L, 3}, {2.5L, 4}};

struct alignas(256) aligned {
  int value;
};

void launch_all(sycl::queue& q, int* x, const aligned& given) {
  q.single_task([=] { *x = ring[*x].next->value; });  // error: lead back to itself
  q.single_task([=] { *x = table[*x].value; });       // error: long double
  q.single_task([=] { *x = given.value; });           // error: aligned to more than 128
  // clang-format off
  q.single_task([=] { volatile int all[1 << 18]; all[x[0]] = 1; *x = all[x[1]]; });  // error: stack holds 524288
  q.parallel_for(sycl::nd_range<1>{1, 1}, [=](sycl::nd_item<1> item) { auto& all = *sycl::ext::oneapi::group_local_memory_for_overwrite<int[20000]>(item.get_group()); all[x[0]] = 1; *x = all[x[1]]; });  // error: local_accessor
  // clang-format on
}
