// Every way to launch a kernel, and local memory.
#include <algorithm>
#include <numeric>

#include "support/device.hpp"

namespace {

namespace exp = test::exp;
using sycl::id;
using sycl::nd_range;
using sycl::range;
using test::device_array;
using test::queue;

/// Calls `launch(visits)`, whose kernel adds 1 at each place that it finds in order.
template <class Launch>
void expect_each_visited_once(std::size_t count, const Launch& launch) {
  constexpr std::size_t margin = 2048;
  const device_array<unsigned char> visits(count + margin);
  launch(visits.data());
  const std::vector<unsigned char> seen = visits.read();
  const auto end = seen.end() - margin;
  EXPECT_EQ(static_cast<std::size_t>(std::count(seen.begin(), end, 1)), count);
  EXPECT_EQ(static_cast<std::size_t>(std::count(end, seen.end(), 0)), margin);
}

template <int Dimensions>
std::size_t row_major(const id<Dimensions>& index, const range<Dimensions>& extent) {
  std::size_t linear = 0;
  for (int d = 0; d < Dimensions; ++d) linear = linear * extent[d] + index[d];
  return linear;
}

template <int Dimensions>
void check_range(range<Dimensions> extent, id<Dimensions> offset = {}) {
  expect_each_visited_once(extent.size(), [&](unsigned char* visits) {
    queue().parallel_for(extent, offset, [=](sycl::item<Dimensions> item) {
      const std::size_t place = row_major<Dimensions>(item.get_id() - offset, extent);
      const bool agrees =
          item.get_range() == extent && item.get_offset() == offset && item.get_linear_id() == place;
      visits[place] += agrees ? 1 : 2;
    });
  });
}

template <int Dimensions>
void check_nd_range(range<Dimensions> global, range<Dimensions> local, id<Dimensions> offset = {}) {
  expect_each_visited_once(global.size(), [&](unsigned char* visits) {
    queue().parallel_for(nd_range{global, local, offset}, [=](sycl::nd_item<Dimensions> item) {
      const std::size_t place = row_major<Dimensions>(item.get_global_id() - offset, global);
      bool agrees = item.get_global_range() == global && item.get_local_range() == local &&
                    item.get_global_linear_id() == place &&
                    item.get_local_linear_id() == row_major(item.get_local_id(), local);
      for (int d = 0; d < Dimensions; ++d) {
        agrees = agrees && item.get_group_range(d) * local[d] == global[d] &&
                 item.get_group(d) * local[d] + item.get_local_id(d) + offset[d] == item.get_global_id(d);
      }
      agrees = agrees && test::oneapi::this_work_item::get_nd_item<Dimensions>() == item;
      visits[place] += agrees ? 1 : 2;
    });
  });
}

TEST(Range, LongForAShortKernel) {
  constexpr std::size_t offset = 5;
  for (const std::size_t size : {std::size_t{1} << 22, (std::size_t{1} << 22) + 129}) {
    const device_array<unsigned char> visits(size + 2 * offset);
    queue().submit([&](sycl::handler& h) {
      h.parallel_for(sycl::range{size}, sycl::id{offset}, [counts = visits.data()](sycl::id<1> index) {
        if (index[0] % 3 == 0) return;
        counts[index[0]] += 1;
      });
    });
    std::vector<unsigned char> expected(size + 2 * offset);
    for (std::size_t i = offset; i < offset + size; ++i) expected[i] = i % 3 != 0;
    EXPECT_TRUE(visits.read() == expected) << size;
  }
}

TEST(Range, OddSizes) {
  for (const std::size_t size : {1, 31, 33, 257, 1025, 100003}) check_range(range{size});
  for (const range<2> extent : {range{1, 1}, range{7, 13}, range{3, 1000}, range{300, 1}})
    check_range(extent);
  for (const range<3> extent : {range{1, 1, 1}, range{5, 7, 11}, range{300, 1, 1}}) check_range(extent);
}

TEST(Range, SlowDimensionsLongerThanAGpusGrid) {
  check_range(range{100000, 3});
  check_range(range{17000000, 1}, id{1, 2});
  check_range(range{20000000, 1, 2});
}

TEST(Range, Offsets) {
  check_range(range{100}, id{std::size_t{1} << 40});
  check_range(range{7, 13}, id{3, 5});
  check_range(range{5, 7, 11}, id{1, 2, 3});
}

TEST(Range, EmptyRunsNothing) {
  check_range(range{0});
  check_range(range{0, 9});
  check_range(range{4, 0, 4});
  check_nd_range(range{0}, range{32});
  check_nd_range(range{8, 0}, range{4, 4});
}

TEST(Range, KernelTakesAnIdANumberOrAuto) {
  expect_each_visited_once(50, [](auto* visits) { queue().parallel_for(50, [=](id<1> i) { ++visits[i]; }); });
  expect_each_visited_once(
      50, [](auto* visits) { queue().parallel_for(50, [=](std::size_t i) { ++visits[i]; }); });
  expect_each_visited_once(50, [](auto* visits) {
    queue().parallel_for({5, 10}, [=](auto item) { ++visits[item.get_linear_id()]; });
  });
}

TEST(NdRange, OddSizesAndOffsets) {
  for (const std::size_t local : {1, 7, 32, 100, 512}) check_nd_range(range{local * 9}, range{local});
  check_nd_range(range{96}, range{48}, id{1000});
  check_nd_range(range{15, 14}, range{3, 7}, id{2, 1});
  check_nd_range(range{6, 15, 14}, range{2, 3, 7}, id{4, 5, 6});
  check_nd_range(range{128, 2, 2}, range{64, 1, 1});
}

TEST(NdRange, MoreWorkGroupsThanAGpusGrid) {
  check_nd_range(range{140000, 2, 1}, range{2, 1, 1}, id{4, 5, 6});
  check_nd_range(range{2, 70000, 3}, range{1, 1, 3});
  check_nd_range(range{140000, 2}, range{2, 1}, id{2, 1});
  expect_each_visited_once(2 * 70000, [](unsigned char* visits) {
    queue().submit([&](sycl::handler& h) {
      h.parallel_for_work_group(range{70000, 1, 1}, range{1, 1, 2}, [=](sycl::group<3> group) {
        group.parallel_for_work_item(
            [&](sycl::h_item<3> item) { ++visits[item.get_global().get_linear_id()]; });
      });
    });
  });
}

TEST(NdRange, ReductionOverMoreWorkGroupsThanAGpusGrid) {
  constexpr std::size_t count = 2 * 70000;
  const device_array<std::size_t> sum(1);
  queue().parallel_for(nd_range<3>{{70000, 2, 1}, {1, 1, 1}}, sycl::reduction(sum.data(), sycl::plus<>()),
                       [](sycl::nd_item<3> item, auto& own) { own += item.get_group_linear_id(); });
  EXPECT_EQ(sum.read().front(), count * (count - 1) / 2);
}

TEST(NdRange, MoreWorkGroupsAndWorkItemsThan32BitsCount) {
  if (!test::on_cuda()) GTEST_SKIP() << "it takes a GPU to run so many in seconds";
  constexpr std::size_t side = 65537;
  constexpr std::size_t step = 100'000'007;
  const auto visit = [](unsigned char* visits, std::size_t place) {
    if (place % step == 0) ++visits[place / step];
  };
  expect_each_visited_once(side * side / step + 1, [&](unsigned char* visits) {
    queue().parallel_for(nd_range<3>{{side, side, 1}, {1, 1, 1}},
                         [=](sycl::nd_item<3> item) { visit(visits, item.get_group_linear_id()); });
  });
  constexpr std::size_t length = (std::size_t{1} << 39) + 3 * step;
  expect_each_visited_once(length / step + 1, [&](unsigned char* visits) {
    queue().parallel_for(length, [=](sycl::item<1> item) { visit(visits, item.get_linear_id()); });
  });
}

TEST(NdRange, OneKernelTakesIdsThatFitAnIntAndIdsThatDoNot) {
  for (const std::size_t offset :
       {std::size_t{0}, (std::size_t{1} << 31) - 128, (std::size_t{1} << 32) - 100}) {
    const device_array<std::int64_t> seen(256);
    const auto both_ways = [](std::size_t id) {
      return static_cast<std::int64_t>(id >> 3) + static_cast<int>(id);
    };
    queue().parallel_for(nd_range<1>{256, 64, offset}, [=, out = seen.data()](sycl::nd_item<1> item) {
      out[item.get_global_linear_id()] = both_ways(item.get_global_id(0));
    });
    const std::vector<std::int64_t> values = seen.read();
    for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[i], both_ways(offset + i)) << offset;
  }
}

TEST(NdRange, LargestWorkGroup) {
  const std::size_t most = sycl::device().get_info<sycl::info::device::max_work_group_size>();
  expect_each_visited_once(2 * most, [&](unsigned char* visits) {
    queue().parallel_for(nd_range<1>{2 * most, most},
                         [=](sycl::nd_item<1> item) { ++visits[item.get_global_id(0)]; });
  });
}

class named_task;
class named_range;
template <int>
class named_nd_range;

TEST(Launch, NamedKernels) {
  expect_each_visited_once(1 + 8 + 16, [](unsigned char* visits) {
    queue().single_task<named_task>([=] { ++*visits; });
    queue().submit(
        [&](sycl::handler& h) { h.parallel_for<named_range>(8, [=](id<1> i) { ++visits[1 + i]; }); });
    queue().parallel_for<named_nd_range<3>>(
        nd_range<1>{16, 4}, [=](sycl::nd_item<1> item) { ++visits[9 + item.get_global_id(0)]; });
  });
}

int depth_reached(int levels) {
  if (levels == 0) return 0;
  volatile int kept[8];
  for (volatile int& each : kept) each = 1;
  const int below = depth_reached(levels - 1);
  return below + kept[below % 8];
}

TEST(Launch, RecursionGoesBeyondTheDriversOwnStack) {
  if (test::on_opencl()) GTEST_SKIP() << test::refuses_recursion;
  const device_array<int> depth(1, 128);
  queue().single_task([value = depth.data()] { *value = depth_reached(*value); });
  EXPECT_EQ(depth.read().front(), 128);
}

TEST(Launch, TimesOnTwoQueuesAreInOrder) {
  namespace times = sycl::info::event_profiling;
  const sycl::property_list profiled{sycl::property::queue::enable_profiling{}};
  sycl::queue queues[] = {sycl::queue(profiled), sycl::queue(profiled)};
  std::vector<sycl::event> chain(1);
  for (int i = 0; i < 100; ++i) chain.push_back(queues[i % 2].single_task(chain.back(), [] {}));
  std::uint64_t last_end = 0;
  for (const sycl::event& each : std::vector(chain.begin() + 1, chain.end())) {
    const std::uint64_t start = each.get_profiling_info<times::command_start>();
    EXPECT_LE(std::max(last_end, each.get_profiling_info<times::command_submit>()), start);
    last_end = each.get_profiling_info<times::command_end>();
    EXPECT_LE(start, last_end);
  }
}

struct functor_with_properties {
  unsigned char* visits;
  void operator()(sycl::nd_item<2> item) const { ++visits[item.get_global_linear_id()]; }
  auto get(exp::properties_tag) const { return exp::properties{exp::work_group_size<2, 8>}; }
};

TEST(Launch, Properties) {
  expect_each_visited_once(64, [](unsigned char* visits) {
    queue().parallel_for(nd_range<2>{{4, 16}, {2, 8}}, functor_with_properties{visits});
  });
  expect_each_visited_once(1, [](unsigned char* visits) {
    queue().single_task(exp::properties{exp::device_has<sycl::aspect::fp64>}, [=] { ++*visits; });
  });
}

TEST(EnqueueFunctions, RunInOrder) {
  const device_array<int> values(8, -1);
  int* const data = values.data();
  const int five = 5;
  exp::memset(queue(), data, 0, 4 * sizeof(int));
  exp::fill(queue(), data + 4, 3, 4);
  exp::memcpy(queue(), data, &five, sizeof five);
  exp::copy(queue(), data, data + 7, 1);
  exp::single_task(queue(), [=] { data[1] = data[0] + 1; });
  exp::barrier(queue());
  exp::parallel_for(queue(), range{8}, [=](id<1> i) { data[i] *= 2; });
  exp::submit(queue(), [&](sycl::handler& h) {
    exp::nd_launch(h, exp::launch_config{nd_range<1>{8, 4}, exp::properties{exp::work_group_size<4>}},
                   [=](sycl::nd_item<1> item) { ++data[item.get_global_id(0)]; });
  });
  exp::submit_with_event(queue(), [&](sycl::handler& h) { exp::fill(h, data + 2, 9, 1); }).wait();
  EXPECT_EQ(values.read(), (std::vector{11, 13, 9, 1, 7, 7, 7, 11}));
}

TEST(LocalAccessor, SeveralAreAlignedSeparateAndSharedByTheGroup) {
  struct alignas(64) padded {
    std::size_t value;
  };
  expect_each_visited_once(15 * 40, [](unsigned char* visits) {
    queue().submit([&](sycl::handler& h) {
      const sycl::local_accessor<unsigned char> bytes(15, h);
      const sycl::local_accessor<padded, 2> tile({3, 5}, h);
      const sycl::local_accessor<std::size_t, 0> scalar(h);
      h.parallel_for(nd_range<2>{{3 * 40, 5}, {3, 5}}, [=](sycl::nd_item<2> item) {
        const std::size_t own = item.get_local_linear_id();
        const std::size_t other = 14 - own;
        bytes[own] = static_cast<unsigned char>(own);
        tile[item.get_local_id()].value = item.get_global_linear_id();
        if (own == 7) scalar = item.get_group(0);
        sycl::group_barrier(item.get_group());
        const bool agrees = bytes[other] == other && scalar == item.get_group(0) &&
                            tile[other / 5][other % 5].value == item.get_group(0) * 15 + other &&
                            reinterpret_cast<std::uintptr_t>(tile.begin()) % alignof(padded) == 0;
        visits[item.get_global_linear_id()] += agrees ? 1 : 2;
      });
    });
  });
}

TEST(LocalAccessor, MayTakeAllOfLocalMemory) {
  const std::size_t count = sycl::device().get_info<sycl::info::device::local_mem_size>() / sizeof(unsigned);
  expect_each_visited_once(count, [&](unsigned char* visits) {
    queue().submit([&](sycl::handler& h) {
      const sycl::local_accessor<unsigned> all(count, h);
      h.parallel_for(nd_range<1>{64, 64}, [=](sycl::nd_item<1> item) {
        for (std::size_t i = item.get_local_id(0); i < count; i += 64) all[count - 1 - i] = i;
        sycl::group_barrier(item.get_group());
        for (std::size_t i = item.get_local_id(0); i < count; i += 64) ++visits[all[i]];
      });
    });
  });
}

}  // namespace
