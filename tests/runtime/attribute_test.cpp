// Kernel attributes take effect wherever they are written. Only the plugin route has them.
#include <algorithm>

#include "support/device.hpp"

namespace {

using sycl::errc;
using test::expect_error;
using test::queue;
using item = sycl::nd_item<1>;

std::size_t width(item at) { return at.get_sub_group().get_max_local_range()[0]; }

/// `make(out)` gives a kernel that stores its sub-group size.
template <class Make>
void expect_sub_groups_of(std::size_t size, const Make& make) {
  const test::device_array<std::size_t> seen(1);
  const auto launch = [&] { queue().parallel_for(sycl::nd_range<1>{1, 1}, make(seen.data())); };
  if (!test::has_sub_group_size(size))
    return expect_error(errc::kernel_not_supported, {"sub-groups of " + std::to_string(size)}, launch);
  launch();
  EXPECT_EQ(seen.read().front(), size);
}

template <int Size>
struct leading {
  std::size_t* out;
  [[sycl::reqd_sub_group_size(Size)]] void operator()(item at) const { *out = width(at); }
};

template <int Size>
struct trailing {
  std::size_t* out;
  template <class Item>
  void operator()(Item at) const [[intel::reqd_sub_group_size(Size / 2)]] {
    *out = width(at);
  }
};

struct out_of_line {
  std::size_t* out;
  void operator()(item at) const;
};
void out_of_line::operator()(item at) const [[sycl::reqd_sub_group_size(2)]] { *out = width(at); }

template <int Half>
void expect_dependent_sizes() {
  constexpr int size = 2 * Half;
  expect_sub_groups_of(
      size, [](auto* out) { return [=](item at) [[sycl::reqd_sub_group_size(size)]] { *out = width(at); }; });
  expect_sub_groups_of(Half, [](std::size_t* out) {
    return [=] [[sycl::reqd_sub_group_size(Half)]] (auto at) { *out = width(at); };
  });
  expect_sub_groups_of(size, [](std::size_t* out) { return leading<size>{out}; });
  expect_sub_groups_of(Half, [](std::size_t* out) { return trailing<size>{out}; });
}

#define SUB_GROUPS_OF(size) [[using sycl: work_group_size_hint(1), reqd_sub_group_size(size)]]

TEST(Attributes, SubGroupSizeInEveryPosition) {
  expect_dependent_sizes<4>();
  expect_dependent_sizes<32>();
  expect_sub_groups_of(2, [](std::size_t* out) { return out_of_line{out}; });
  expect_sub_groups_of(16,
                       [](std::size_t* out) { return [=](item at) SUB_GROUPS_OF(16) { *out = width(at); }; });
}

template <std::size_t... Sizes>
void launch_requiring(const sycl::range<sizeof...(Sizes)>& group) {
  queue().parallel_for(sycl::nd_range{group, group}, [](auto) [[sycl::reqd_work_group_size(Sizes...)]] {});
}

TEST(Attributes, WorkGroupSize) {
  launch_requiring<2, 8>({2, 8});
  expect_error(errc::nd_range, {"requires work-groups of"}, [] { launch_requiring<2, 8>({8, 2}); });
  expect_error(errc::kernel_not_supported, {"1048576"}, [] { launch_requiring<1 << 20>(1); });
  queue().wait_and_throw();
}

TEST(Attributes, CombineWithEachOtherAndWithProperties) {
  const auto kernel = [] [[sycl::vec_type_hint(sycl::vec<float, 4>)]] (item)
                          [[sycl::device_has(), sycl::reqd_work_group_size(4)]] {};
  const auto launch = [&](std::size_t group, auto properties) {
    queue().parallel_for(sycl::nd_range<1>{8, group}, properties, kernel).wait();
  };
  const test::exp::properties agreeing{test::exp::work_group_size<4>};
  const test::exp::properties odd_lanes{test::exp::sub_group_size<3>};
  launch(4, agreeing);
  expect_error(errc::nd_range, {"requires work-groups of"}, [&] { launch(8, test::exp::properties{}); });
  expect_error(errc::kernel_not_supported, {"sub-groups of 3"}, [&] { launch(4, odd_lanes); });
}

TEST(Attributes, ReachKernelsThatCohortWraps) {
  const test::device_array<int> sum(1);
  expect_error(errc::kernel_not_supported, {"sub-groups of 3"}, [&] {
    queue().parallel_for(sycl::nd_range<1>{4, 4}, sycl::reduction(sum.data(), sycl::plus<>{}),
                         [](item, auto& part) [[sycl::reqd_sub_group_size(3)]] { part += 1; });
  });
  expect_error(errc::kernel_not_supported, {"sub-groups of 3"}, [] {
    queue().submit([](sycl::handler& h) {
      h.parallel_for_work_group(sycl::range<1>{1}, sycl::range<1>{4},
                                [](sycl::group<1>) [[sycl::reqd_sub_group_size(3)]] {});
    });
  });
}

TEST(Attributes, DeviceHas) {
  queue().single_task([]() [[sycl::device_has(sycl::aspect::fp64)]] {}).wait();
  expect_error(errc::kernel_not_supported, {"device_has"}, [] {
    queue().single_task([]() [[sycl::device_has(sycl::aspect::fp64, sycl::aspect::accelerator)]] {});
  });
}

TEST(Attributes, DoNotSpreadFromWhatTheKernelCalls) {
  expect_sub_groups_of(test::sub_group_size(),
                       [](std::size_t* out) { return [=](item at) { leading<1>{out}(at); }; });
}

/// Left to itself, ptxas gives this more registers than 1024 work-items can have.
TEST(Attributes, AKernelFitsItsRequiredSize) {
  constexpr std::size_t size = 1024;
  constexpr std::size_t terms = 48;
  static constexpr auto update = [](double* column, int steps) {
    double held[terms];
#pragma unroll
    for (std::size_t k = 0; k < terms; ++k) held[k] = column[k * size];
    for (int step = 0; step < steps; ++step) {
#pragma unroll
      for (std::size_t k = 0; k < terms; ++k) held[k] = held[k] * held[(k + 7) % terms] + 1;
    }
#pragma unroll
    for (std::size_t k = 0; k < terms; ++k) column[k * size] = held[k];
  };
  if (queue().get_device().get_info<sycl::info::device::max_work_group_size>() < size) GTEST_SKIP();
  std::vector<double> expected(size * terms);
  const test::device_array<double> values(expected);
  queue().parallel_for(
      sycl::nd_range<2>{{4, 256}, {4, 256}},
      [data = values.data(), steps = 2](sycl::nd_item<2> at)
          [[sycl::reqd_work_group_size(4, 256)]] { update(data + at.get_local_linear_id(), steps); });
  for (std::size_t i = 0; i < size; ++i) update(&expected[i], 2);
  EXPECT_EQ(values.read(), expected);
}

}  // namespace
