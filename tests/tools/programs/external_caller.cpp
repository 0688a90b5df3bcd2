// Prints which way each kernel ran, and whether it was right.
#include <cstdio>
#include <sycl/sycl.hpp>

SYCL_EXTERNAL int at_once(int id, int* turn);
SYCL_EXTERNAL int from_the_last(int id, int* turn);

namespace {

constexpr int items = 64;

struct outcome {
  int turn = items - 1;
  int sum = 0;
  bool was_vector_code = false;
};

template <int (&Function)(int, int*)>
void run(sycl::queue& q) {
  auto* const out = new (sycl::malloc_shared<outcome>(1, q)) outcome;
  q.parallel_for(sycl::nd_range<1>{items, items}, [=](sycl::nd_item<1> item) {
     const int own = Function(static_cast<int>(item.get_local_id(0)), &out->turn);
     out->sum = sycl::reduce_over_group(item.get_group(), own, sycl::plus<>());
     COHORT_IF_VECTOR_CODE out->was_vector_code = true;
   }).wait();
  std::printf("%s: %s\n", out->was_vector_code ? "vector code" : "fibers",
              out->sum == 3 * items * (items - 1) / 2 ? "right" : "wrong");
  sycl::free(out, q);
}

}  // namespace

int main() {
  sycl::queue q;
  run<at_once>(q);
  run<from_the_last>(q);
}
