// A SYCL program that uses library.cpp, whether it was linked to it or not.
#include <future>
#include <string_view>
#include <sycl/sycl.hpp>

#include "library.hpp"

class named_in_library;

namespace {

void share(sycl::queue& q, int* values, const library& other) {
  other.call("add", &q, values);
  q.parallel_for(sycl::nd_range<1>(1024, 64), [=](sycl::nd_item<1> item) {
    sycl::group_barrier(item.get_group());
    values[item.get_global_id(0)] += 10;
  });
  q.wait_and_throw();
  std::printf("in order %d, sums %d %d\n", other.call<bool>("is_in_order", &q), values[0], values[1023]);
  std::printf("%s\n", sycl::get_kernel_id<named_in_library>().get_name());
  try {
    other.call("free_badly", &q);
  } catch (sycl::exception copy) {  // NOLINT(misc-throw-by-value-catch-by-reference): programs do.
    std::printf("caught %d\n", copy.code() == sycl::errc::invalid);
  }
}

/// Each is likely to be loaded where the one before was. Closing one waits for no other module's host task.
void take_turns(sycl::queue& q, int* values, char** paths) {
  const std::size_t own_kernels = sycl::get_kernel_ids().size();
  std::promise<void> all_closed;
  sycl::queue aside;
  aside.submit([&](sycl::handler& h) { h.host_task([&] { all_closed.get_future().wait(); }); });
  for (; *paths != nullptr; ++paths) {
    const library other(*paths);
    std::printf("count %d\n", other.call<int>("count", &q));
    other.call("add_slowly", &q, values);
    other.close();
    q.wait_and_throw();
    std::printf("sum %d, %zu more kernels\n", values[1023], sycl::get_kernel_ids().size() - own_kernels);
  }
  all_closed.set_value();
  aside.wait();
}

}  // namespace

int main(int, char** argv) {
  sycl::queue q(sycl::property::queue::in_order{});
  int* const values = sycl::malloc_shared<int>(1024, q);
  q.fill(values, 0, 1024).wait();
  if (std::string_view(argv[1]) == "share") {
    share(q, values, library(argv[2]));
  } else {
    take_turns(q, values, argv + 2);
  }
  sycl::free(values, q);
}
