// What a work-group shares: the variables of a hierarchical kernel, copies, and memory that it declares.
#include <numeric>

#include "support/device.hpp"

namespace {

using test::device_array;

[[gnu::noinline]] void halve_until_one(const sycl::group<2>& group, int* sums, std::size_t count) {
  for (std::size_t half = count / 2; half > 0; half /= 2) {
    group.parallel_for_work_item({1, half}, [&](sycl::h_item<2> at) {
      sums[at.get_logical_local_id(1)] += sums[at.get_logical_local_id(1) + half];
    });
  }
}

TEST(Hierarchical, SharesTheGroupsVariablesAndRunsItsCodeOnce) {
  const sycl::range<2> groups(3, 5);
  const sycl::range<2> items(8, 16);
  const device_array<int> totals(groups.size());
  const device_array<int> each(groups.size() * items.size());
  test::queue().submit([&](sycl::handler& h) {
    h.parallel_for_work_group(groups, items, [out = totals.data(), all = each.data()](sycl::group<2> group) {
      int sums[128];
      sycl::private_memory<int, 2> own(group);
      group.parallel_for_work_item([&](sycl::h_item<2> at) {
        own(at) = static_cast<int>(at.get_global().get_linear_id());
        sums[at.get_local().get_linear_id()] = own(at);
      });
      halve_until_one(group, sums, 128);
      const int total = sums[0];
      out[group.get_group_linear_id()] += total;
      group.parallel_for_work_item([&](sycl::h_item<2> at) { all[own(at)] = total - own(at); });
    });
  });

  std::vector<int> expected_totals(groups.size());
  std::vector<int> expected_each(groups.size() * items.size());
  const auto group_of = [](std::size_t i) { return i / 80 / 8 * 5 + i % 80 / 16; };
  for (std::size_t i = 0; i < expected_each.size(); ++i) expected_totals[group_of(i)] += static_cast<int>(i);
  for (std::size_t i = 0; i < expected_each.size(); ++i)
    expected_each[i] = expected_totals[group_of(i)] - static_cast<int>(i);
  EXPECT_EQ(totals.read(), expected_totals);
  EXPECT_EQ(each.read(), expected_each);
}

TEST(Hierarchical, ALogicalRangeMayBeLargerOrEmpty) {
  const device_array<int> visits(4 * 300);
  test::queue().submit([&](sycl::handler& h) {
    h.parallel_for_work_group(sycl::range(4), [out = visits.data()](sycl::group<1> group) {
      group.parallel_for_work_item(100 * group[0], [&](sycl::h_item<1> at) {
        out[300 * group[0] + at.get_logical_local_id(0)] +=
            at.get_physical_local_id(0) == at.get_logical_local_id(0) % at.get_physical_local_range(0);
      });
    });
  });
  std::vector<int> expected(4 * 300);
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = i % 300 < 100 * (i / 300);
  EXPECT_EQ(visits.read(), expected);
}

TEST(GroupCopy, GathersAndScattersWithAStride) {
  constexpr std::size_t count = 70;
  std::vector<int> input(2 * 3 * count);
  std::iota(input.begin(), input.end(), 0);
  const device_array<int> in(input);
  for (const bool is_hierarchical : {false, true}) {
    const device_array<int> out(2 * 2 * count, -1);
    test::queue().submit([&](sycl::handler& h) {
      const sycl::local_accessor<int> staged(count, h);
      const auto copy = [=, from = in.data(), to = out.data()](sycl::group<1> group) {
        const auto local = staged.get_multi_ptr<sycl::access::decorated::yes>();
        const sycl::decorated_global_ptr<const int> source(from + 3 * count * group[0]);
        group.async_work_group_copy(local, source, count, 3).wait();
        group.wait_for(
            group.async_work_group_copy(sycl::global_ptr<int>(to + 2 * count * group[0]), local, count, 2));
      };
      if (is_hierarchical) {
        h.parallel_for_work_group(sycl::range(2), sycl::range(24), copy);
      } else {
        h.parallel_for(sycl::nd_range<1>(48, 24), [=](sycl::nd_item<1> item) { copy(item.get_group()); });
      }
    });
    std::vector<int> expected(2 * 2 * count, -1);
    for (std::size_t i = 0; i < 2 * count; ++i) expected[2 * i] = input[3 * i];
    EXPECT_EQ(out.read(), expected);
  }
}

TEST(GroupLocalMemory, EachCallHasItsOwn) {
  const device_array<int> out(120);
  test::queue().parallel_for(sycl::nd_range<1>(120, 40), [to = out.data()](sycl::nd_item<1> item) {
    const sycl::group<1> group = item.get_group();
    const auto own = static_cast<int>(item.get_local_id(0));
    auto& first = *test::oneapi::group_local_memory_for_overwrite<int[40]>(group);
    auto& second = *test::oneapi::group_local_memory_for_overwrite<int[40]>(group);
    const auto base = test::oneapi::group_local_memory<int>(group, static_cast<int>(1000 * group[0]));
    const auto zeros = test::oneapi::group_local_memory<int[40]>(group);
    first[own] = own;
    second[own] = 10 * own;
    sycl::group_barrier(group);
    to[item.get_global_id(0)] = *base + first[39 - own] + second[own] + (*zeros)[own];
  });
  std::vector<int> expected;
  expected.reserve(120);
  for (int i = 0; i < 120; ++i) expected.push_back(1000 * (i / 40) + 39 + 9 * (i % 40));
  EXPECT_EQ(out.read(), expected);
}

}  // namespace
