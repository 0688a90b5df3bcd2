// A library of kernels. The tests build it with several values of STEP, and link and load it in every way.
#include <chrono>
#include <cstdio>
#include <sycl/sycl.hpp>
#include <thread>

#ifndef STEP
#define STEP 1
#endif
#define EXPORTED extern "C" __attribute__((visibility("default")))

/// Libraries that know nothing of each other may well both have a kernel of this name.
struct add_step {
  int* values;

  void operator()(sycl::nd_item<1> item) const {
    const int members = sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>());
    values[item.get_global_id(0)] += STEP * members / 64;
  }
};

class named_in_library;

namespace {

sycl::ext::oneapi::experimental::device_global<int> counter;

struct farewell {
  ~farewell() { std::printf("closed %d\n", STEP); }
} const at_closing;

}  // namespace

EXPORTED sycl::queue* make_queue() { return new sycl::queue(sycl::property::queue::in_order{}); }
EXPORTED void destroy_queue(sycl::queue* q) { delete q; }
EXPORTED int* allocate(sycl::queue* q) { return sycl::malloc_shared<int>(1024, *q); }
EXPORTED void release(sycl::queue* q, int* values) { sycl::free(values, *q); }
EXPORTED bool is_in_order(sycl::queue* q) { return q->has_property<sycl::property::queue::in_order>(); }
EXPORTED void zero(sycl::queue* q, int* values) { q->fill(values, 0, 1024); }
EXPORTED void add(sycl::queue* q, int* values) {
  q->parallel_for(sycl::nd_range<1>(1024, 64), add_step{values});
}
EXPORTED void finish(sycl::queue* q) { q->wait_and_throw(); }

/// Returns while its work is still to run.
EXPORTED void add_slowly(sycl::queue* q, int* values) {
  q->submit([](sycl::handler& h) {
    h.host_task([] { std::this_thread::sleep_for(std::chrono::milliseconds(100)); });
  });
  add(q, values);
}

/// How often this has been called since the library was loaded.
EXPORTED int count(sycl::queue* q) {
  q->single_task<named_in_library>([] { ++counter; });
  int calls = 0;
  q->copy(counter, &calls).wait();
  return calls;
}

/// Gives -1 if the GPU's driver has shut down.
EXPORTED int round_trip(sycl::queue* q, int value) {
  int* const on_device = sycl::malloc_device<int>(1, *q);
  if (on_device == nullptr) return -1;
  int copied = 0;
  q->fill(on_device, value, 1);
  q->copy(on_device, &copied, 1).wait_and_throw();
  sycl::free(on_device, *q);
  return copied;
}

EXPORTED void race(sycl::queue* q, int* values) {
  q->parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1>) { ++*values; }).wait();
}

EXPORTED void free_badly(sycl::queue* q) { sycl::free(q, *q); }
