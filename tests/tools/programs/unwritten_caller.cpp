// Hands a value that was never written to another file's function, if it is given an argument.
#include <sycl/sycl.hpp>

SYCL_EXTERNAL int doubled(const int* value);

int main(int argc, char**) {
  sycl::queue q{sycl::property::queue::in_order{}};
  int* const values = sycl::malloc_device<int>(64, q);
  q.fill(values, 21, argc > 1 ? 63 : 64);
  q.submit([&](sycl::handler& h) {
    const sycl::stream out(1024, 64, h);
    h.parallel_for(sycl::nd_range<1>{64, 32}, [=](sycl::nd_item<1> item) {
      const int own = doubled(values + item.get_global_id(0));
      if (item.get_global_id(0) == 0) out << own << sycl::endl;
    });
  });
  q.wait();
  sycl::free(values, q);
}
