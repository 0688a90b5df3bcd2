// Launches that are refused at submission, each with the value, the limit and the remedy.
#include "support/device.hpp"

namespace {

namespace exp = test::exp;
namespace info = sycl::info::device;
using std::to_string;
using sycl::errc;
using sycl::nd_range;
using test::expect_error;
using test::queue;

struct idle_kernel {
  void operator()(auto) const {}
};

template <class... Arguments>
auto launching(const Arguments&... arguments) {
  return [=] { queue().parallel_for(arguments..., idle_kernel{}); };
}

template <class T, class Extent>
auto launching_with_local(std::size_t count, const Extent& extent) {
  return [=] {
    queue().submit([&](sycl::handler& h) {
      const sycl::local_accessor<T> memory(count, h);
      h.parallel_for(extent, idle_kernel{});
    });
  };
}

TEST(BadLaunch, WorkGroupTooLarge) {
  const std::size_t most = sycl::device().get_info<info::max_work_group_size>();
  expect_error(errc::nd_range, {"idle_kernel", to_string(most + 1), "allows " + to_string(most), "smaller"},
               launching(nd_range<1>{most + 1, most + 1}));
  expect_error(errc::nd_range, {"(64, 32)", "allows " + to_string(most)},
               launching(nd_range<2>{{64, 32}, {64, 32}}));
}

TEST(BadLaunch, WorkGroupTooLongInOneDimension) {
  const std::size_t most = sycl::device().get_info<info::max_work_item_sizes<3>>()[0];
  const sycl::range<3> shape{most + 1, 1, 1};
  expect_error(errc::nd_range, {"(" + to_string(most + 1) + ", 1, 1)", "allows " + to_string(most)},
               launching(nd_range{shape, shape}));
}

TEST(BadLaunch, WorkGroupDoesNotDivideTheRange) {
  expect_error(errc::nd_range, {"32", "Round 100 up to 128"}, launching(nd_range<1>{100, 32}));
  expect_error(errc::nd_range, {"(4, 2)", "(9, 8)", "Round 9 up to 12"},
               launching(nd_range<2>{{9, 8}, {4, 2}}));
}

TEST(BadLaunch, EmptyWorkGroup) {
  expect_error(errc::nd_range, {"size 0", "at least 1"}, launching(nd_range<1>{64, 0}));
}

TEST(BadLaunch, TooManyWorkGroups) {
  const std::size_t most = sycl::device().get_info<sycl::khr::info::device::max_work_group_range<2>>()[0];
  if (most == PTRDIFF_MAX) GTEST_SKIP() << "this device limits only the number of work-items";
  expect_error(errc::nd_range, {to_string(most + 1), "dimension 0", "allows " + to_string(most), "larger"},
               launching(nd_range<2>{{most + 1, 1}, {1, 1}}));
}

TEST(BadLaunch, NegativeOrOverflowingRange) {
  const std::size_t huge = std::size_t{1} << 40;
  expect_error(errc::nd_range, {to_string(huge), "negative"}, launching(sycl::range{huge, huge}));
  for (const int size : {-1, -64}) {
    const sycl::range extent{static_cast<std::size_t>(size)};
    expect_error(errc::nd_range, {to_string(extent[0]), "negative"}, launching(extent));
  }
}

TEST(BadLaunch, OverflowingHierarchicalRange) {
  expect_error(errc::nd_range, {"more work-items than the limit"}, [] {
    queue().submit([](sycl::handler& h) {
      h.parallel_for_work_group(sycl::range{1 << 30, 1 << 30}, sycl::range{4, 4}, idle_kernel{});
    });
  });
}

TEST(BadLaunch, TooMuchLocalMemory) {
  const std::size_t most = sycl::device().get_info<info::local_mem_size>();
  expect_error(errc::memory_allocation, {to_string(most + 1), "has " + to_string(most), "smaller"},
               launching_with_local<char>(most + 1, nd_range<1>{1, 1}));
  expect_error(errc::memory_allocation, {"has " + to_string(most)},
               launching_with_local<double>(SIZE_MAX / 8 + 2, nd_range<1>{1, 1}));
}

TEST(BadLaunch, LocalMemoryWithoutWorkGroups) {
  expect_error(errc::kernel_argument, {"local_accessor", "nd_range"}, [] {
    test::queue().submit([](sycl::handler& h) {
      h.parallel_for(4, [local = sycl::local_accessor<int>(4, h)](sycl::id<1> i) { local[i] = 1; });
    });
  });
  EXPECT_NO_THROW(launching_with_local<int>(4, sycl::range{4})()) << "that kernel does not use its accessor";
  expect_error(errc::kernel_argument, {"local_accessor", "nd_range"}, [] {
    test::queue().submit(
        [](sycl::handler& h) { h.single_task([local = sycl::local_accessor<int>(1, h)] { local[0] = 1; }); });
  });
}

TEST(BadLaunch, OverAlignedLocalMemory) {
  struct alignas(8192) page {};
  expect_error(errc::invalid, {"8192", "limit", "alignas"}, launching_with_local<page>(1, nd_range<1>{1, 1}));
}

TEST(BadLaunch, SubGroupSizeThatTheDeviceLacks) {
  std::string sizes;
  for (const std::size_t size : sycl::device().get_info<info::sub_group_sizes>()) {
    sizes += (sizes.empty() ? "" : ", ") + to_string(size);
  }
  expect_error(errc::kernel_not_supported, {"128", "only: " + sizes, "one of those"},
               launching(nd_range<1>{128, 128}, exp::properties{exp::sub_group_size<128>}));
}

TEST(BadLaunch, RequiredWorkGroupSize) {
  expect_error(errc::nd_range, {"(2, 8)", "(8, 2)", "agree"},
               launching(nd_range<2>{{8, 8}, {8, 2}}, exp::properties{exp::work_group_size<2, 8>}));
  expect_error(errc::kernel_not_supported, {"4096", "allows 1024", "smaller"},
               launching(nd_range<1>{4096, 4096}, exp::properties{exp::work_group_size<4096>}));
}

TEST(BadLaunch, AspectThatTheDeviceLacks) {
  expect_error(errc::kernel_not_supported, {"device_has", "aspect_selector"},
               launching(sycl::range{1}, exp::properties{exp::device_has<sycl::aspect::image>}));
}

TEST(BadLaunch, SecondActionLeavesTheFirstIntact) {
  const test::device_array<int> values(3);
  queue().submit([&](sycl::handler& h) {
    h.fill(values.data(), 7, 1);
    expect_error(errc::invalid, {"one action", "on its own"}, [&] { h.fill(values.data(), 8, 3); });
  });
  EXPECT_EQ(values.read(), (std::vector{7, 0, 0}));
}

}  // namespace
