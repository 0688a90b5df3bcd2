#include "support/device.hpp"

namespace {

using test::queue;
using test::exp::device_global;

struct point {
  int x;
  double y;
};

device_global<int> zeroed;
device_global<float[100]> started{0.1, 2};
device_global<point, decltype(test::exp::properties{test::exp::device_image_scope})> origin{1, 2.5};
device_global<const short[2][2]> table;
device_global<point*> pointer;
device_global<long> never_in_a_kernel{7};
device_global<int> on_each_device{5};
const device_global<int> constant{9};

template <class T>
struct holder {
  static inline device_global<T> member{3};
};

void increment(device_global<int>& variable) { variable = variable + 1; }

TEST(DeviceGlobal, StartsFromItsInitialiserAndOutlivesKernels) {
  const test::device_array<double> results(7);
  for (int i = 0; i < 3; ++i) queue().single_task([i] { increment(i == 1 ? holder<int>::member : zeroed); });
  queue().single_task([] { pointer = origin.get_multi_ptr<sycl::access::decorated::no>().get(); });
  queue().single_task([out = results.data()] {
    int i = 0;
    for (const double value :
         std::initializer_list<double>{1.0 * zeroed, started[0], started[1], started[99], pointer->y,
                                       1.0 * holder<int>::member, 1.0 * constant}) {
      out[i++] = value;
    }
  });
  EXPECT_EQ(results.read(), (std::vector<double>{2, 0.1F, 2, 0, 2.5, 4, 9}));
}

TEST(DeviceGlobal, CopiesToAndFromItsParts) {
  const short given[] = {1, 2, 3};
  const sycl::event written = queue().copy(given, table, 3, 1);
  queue().submit([&](sycl::handler& h) { h.memcpy(table, given + 2, sizeof(short)); });
  const test::device_array<int> result(1);
  queue().single_task(written,
                      [out = result.data()] { *out = 100 * table[0][0] + 10 * table[0][1] + table[1][0]; });
  EXPECT_EQ(result.read().front(), 312);

  std::vector<short> whole(4);
  short last = 0;
  queue().submit([&](sycl::handler& h) { h.copy(table, whole.data()); });
  queue().memcpy(&last, table, sizeof last, 3 * sizeof last, written).wait();
  EXPECT_EQ(whole, (std::vector<short>{3, 1, 2, 3}));
  EXPECT_EQ(last, 3);

  long value = 0;
  queue().copy(never_in_a_kernel, &value).wait();
  EXPECT_EQ(value, 7);
}

TEST(DeviceGlobal, CopyBeyondItIsRefused) {
  short values[5];
  test::expect_error(sycl::errc::invalid, {"5 elements", "of 4"}, [&] { queue().copy(table, values, 5); });
  test::expect_error(sycl::errc::invalid, {"overruns"}, [&] { queue().memcpy(table, values, 2, SIZE_MAX); });
}

TEST(DeviceGlobal, EachDeviceHasItsOwn) {
  // The CPU comes last, and must change its copy before a GPU makes one.
  const std::vector<sycl::device> devices = sycl::device::get_devices();
  for (auto each = devices.rbegin(); each != devices.rend(); ++each) {
    sycl::queue q(*each);
    int value = 0;
    q.copy(on_each_device, &value, 1, 0, q.single_task([] { increment(on_each_device); })).wait();
    EXPECT_EQ(value, 6) << each->get_info<sycl::info::device::name>();
  }
}

}  // namespace
