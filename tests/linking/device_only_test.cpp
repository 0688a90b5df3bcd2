// On every device a kernel runs what is under __SYCL_DEVICE_ONLY__, and the host does not.
#include "library.hpp"
#include "support/device.hpp"

#ifdef __SYCL_DEVICE_ONLY__
#define BY_PASS(in_kernel, on_host) in_kernel
#else
#define BY_PASS(in_kernel, on_host) on_host
#endif

namespace {

int by_function() { return BY_PASS(1, 2); }
constexpr int by_table[] = {0, BY_PASS(3, 4)};

template <int Value = BY_PASS(5, 6)>
int by_template() {
  return Value;
}

TEST(DeviceOnly, FunctionsConstantsAndOtherFiles) {
  const auto ask = [one = 1](int* out) {
    out[0] = by_function();
    out[1] = by_table[one];
    out[2] = by_template();
    out[3] = library::interval_for_device({5, 2}).high;
  };
  const test::device_array<int> results(4);
  test::queue().single_task([=, out = results.data()] { ask(out); });
  EXPECT_EQ(results.read(), (std::vector{1, 3, 5, 7}));

  std::vector<int> on_host(4);
  ask(on_host.data());
  EXPECT_EQ(on_host, (std::vector{2, 4, 6, 0}));
  std::vector<int> in_task(4);
  test::queue().submit([&](sycl::handler& h) { h.host_task([&] { ask(in_task.data()); }); }).wait();
  EXPECT_EQ(in_task, on_host);
}

TEST(DeviceOnly, CapturesInAnotherOrderAroundCollectives) {
  constexpr int size = 256, group = 64;
  const test::device_array<long> results(size);
  long* const out = results.data();
  char small = 3;
  long large = 1000;
  [[maybe_unused]] double of_host = 7;
  test::queue().parallel_for(sycl::nd_range<1>{size, group}, [=](sycl::nd_item<1> item) {
    BY_PASS((void)+large, (void)(small + of_host));
    const auto id = static_cast<long>(item.get_global_id(0));
    out[id] = sycl::reduce_over_group(item.get_group(), id * small, sycl::plus<>()) + large * by_function();
  });
  std::vector<long> wanted(size, large);
  for (int id = 0; id < size; ++id) {
    for (int other = id / group * group; other < id / group * group + group; ++other)
      wanted[id] += other * small;
  }
  EXPECT_EQ(results.read(), wanted);
}

test::exp::device_global<int> tally;

TEST(DeviceOnly, AVariableOfTheFileIsStillTheHosts) {
  int value = 40;
  test::queue().copy(&value, tally);
  test::queue().single_task([] { tally += by_function(); });
  test::queue().copy(tally, &value).wait();
  EXPECT_EQ(value, 41);
}

#if !defined(__SYCL_DEVICE_ONLY__)
constexpr int lanes_of_pass = 2;
#elif defined(__NVPTX__) || defined(__SPIRV__)
constexpr int lanes_of_pass = 32;
#else
constexpr int lanes_of_pass = 64;
#endif

TEST(DeviceOnly, EachDeviceHeedsItsOwnAttribute) {
  const test::device_array<std::size_t> seen(1);
  test::queue().parallel_for(sycl::nd_range<1>{1, 1}, [out = seen.data()](sycl::nd_item<1> item)
                                                          [[sycl::reqd_sub_group_size(lanes_of_pass)]] {
                                                            *out =
                                                                item.get_sub_group().get_max_local_range()[0];
                                                          });
  EXPECT_EQ(seen.read().front(), test::on_cpu() ? 64U : 32U);
}

TEST(DeviceOnly, PtxLeavesTheCpuWithTheOtherBranch) {
  if (test::on_opencl()) GTEST_SKIP() << "a kernel with PTX in it is refused";
  const test::device_array<int> results(1);
  test::queue().single_task([out = results.data(), two = 2] {
    BY_PASS(asm("add.s32 %0, %1, 1;" : "=r"(*out) : "r"(two)), *out = two + 1);
  });
  EXPECT_EQ(results.read().front(), 3);
}

}  // namespace
