// What a group does to a range that it shares: joint algorithms, loads, stores and sorts.
#include <array>
#include <numeric>
#include <random>

#include "kernels/per_item.hpp"

namespace test {
namespace {

using item1 = sycl::nd_item<1>;

enum class team { work_group, sub_group, fragment, chunk };
constexpr std::size_t items = 72;

/// Calls `body(group)` in the members of one group of that kind.
template <class Body>
void in_one_group(team kind, const Body& body) {
  queue().parallel_for(one_group(items), [=](item1 item) {
    const sycl::sub_group lanes = item.get_sub_group();
    if (kind == team::work_group) return body(item.get_group());
    if (lanes.get_group_linear_id() != 0) return;
    if (kind == team::sub_group) return body(lanes);
    if (kind == team::fragment) {
      const auto part = exp::binary_partition(lanes, lanes.get_local_linear_id() % 3 != 1);
      if (part.get_group_linear_id() == 1) body(part);
    } else if (const auto chunk = exp::chunked_partition<2>(lanes); chunk.get_group_linear_id() == 0) {
      body(chunk);
    }
  });
}

std::vector<team> teams() {
  std::vector<team> kinds{team::work_group, team::sub_group, team::fragment};
  if (sub_group_size() >= 2) kinds.push_back(team::chunk);
  return kinds;
}

std::vector<int> random_numbers(std::size_t count, unsigned bound) {
  std::mt19937 engine(static_cast<unsigned>(count));
  std::vector<int> numbers(count);
  for (int& each : numbers) each = static_cast<int>(engine() % bound);
  return numbers;
}

TEST(JointAlgorithms, AgreeWithTheStandardLibrary) {
  struct summary {
    affine total;
    long sum;
    bool any, all, none;
  };
  for (const team kind : teams()) {
    for (const std::size_t count : {0UL, 1UL, 31UL, 72UL, 203UL}) {
      const std::vector<int> numbers = random_numbers(count + 1, 100);
      std::vector<affine> maps;
      maps.reserve(numbers.size());
      for (const int each : numbers) maps.push_back(affine_from(static_cast<unsigned>(each)));
      const device_array<int> in_place(numbers);
      const device_array<affine> in(maps);
      const device_array<affine> inclusive(count + 1);
      const device_array<affine> exclusive(count + 1);
      const device_array<summary> result(1);
      constexpr affine init{3, 5};
      in_one_group(kind, [=, n = in_place.data(), m = in.data(), inc = inclusive.data(),
                          exc = exclusive.data(), out = result.data()](auto g) {
        const auto is_large = [](int x) { return x > 95; };
        const summary own{sycl::joint_reduce(g, m, m + count, init, compose{}),
                          sycl::joint_reduce(g, n, n + count, sycl::plus<>{}),
                          sycl::joint_any_of(g, n, n + count, is_large),
                          sycl::joint_all_of(g, n, n + count, is_large),
                          sycl::joint_none_of(g, n, n + count, is_large)};
        if (g.get_local_linear_id() == g.get_local_linear_range() - 1) *out = own;
        sycl::joint_inclusive_scan(g, m, m + count, inc, compose{});
        sycl::joint_exclusive_scan(g, m, m + count, exc, init, compose{});
        sycl::joint_exclusive_scan(g, n, n + count, n, sycl::plus<>{});
      });

      SCOPED_TRACE(testing::Message() << "team " << static_cast<int>(kind) << ", count " << count);
      const summary got = result.read()[0];
      const auto large = static_cast<std::size_t>(
          std::count_if(numbers.begin(), numbers.end() - 1, [](int x) { return x > 95; }));
      EXPECT_EQ(got.total, std::accumulate(maps.begin(), maps.end() - 1, init, compose{}));
      EXPECT_EQ(got.sum, std::accumulate(numbers.begin(), numbers.end() - 1, 0));
      EXPECT_EQ((std::array{got.any, got.all, got.none}),
                (std::array{large != 0, large == count, large == 0}));
      std::vector<affine> expected(count + 1);
      std::inclusive_scan(maps.begin(), maps.end() - 1, expected.begin(), compose{});
      EXPECT_EQ(inclusive.read(), expected);
      std::exclusive_scan(maps.begin(), maps.end() - 1, expected.begin(), init, compose{});
      EXPECT_EQ(exclusive.read(), expected);
      std::vector<int> sums = numbers;
      std::exclusive_scan(numbers.begin(), numbers.end() - 1, sums.begin(), 0);
      EXPECT_EQ(in_place.read(), sums);
    }
  }
}

TEST(GroupLoadStore, TurnsBlockedIntoStriped) {
  std::vector<int> numbers(4 * items);
  std::iota(numbers.begin(), numbers.end(), 0);
  const device_array<int> in(numbers);
  for (const team kind : teams()) {
    const device_array<long> striped(4 * items);
    const device_array<int> back(4 * items + 1);
    in_one_group(kind, [from = in.data(), middle = striped.data(), to = back.data()](auto g) {
      sycl::int4 four;
      exp::group_load(g, from, four,
                      exp::properties{exp::alignment<16>, exp::contiguous_memory, exp::full_group});
      exp::group_store(g, four, middle, exp::properties{exp::data_placement_striped});
      int again[4];
      exp::group_load(g, middle, sycl::span<int, 4>(again), exp::properties{exp::data_placement_striped});
      exp::group_store(g, sycl::span<int, 4>(again), to + 1);
      if (g.leader()) *to = static_cast<int>(g.get_local_linear_range());
    });
    const std::vector<int> returned = back.read();
    const std::vector<long> transposed = striped.read();
    const auto size = static_cast<std::size_t>(returned[0]);
    ASSERT_GT(size, 0U);
    for (std::size_t i = 0; i < 4 * size; ++i) {
      ASSERT_EQ(transposed[i % 4 * size + i / 4], numbers[i]);
      ASSERT_EQ(returned[i + 1], numbers[i]);
    }
  }
}

TEST(GroupSort, SortsARange) {
  for (const team kind : teams()) {
    for (const std::size_t count : {1UL, 2UL, 17UL, 64UL, 301UL}) {
      std::vector<int> numbers = random_numbers(count, 200);
      const std::size_t bytes =
          exp::default_sorters::joint_sorter<>::memory_required<int>(sycl::memory_scope::work_group, count);
      const device_array<int> data(numbers);
      const device_array<std::byte> scratch(bytes + 1);
      in_one_group(kind, [=, first = data.data(), unaligned = scratch.data() + 1](auto g) {
        exp::joint_sort(exp::group_with_scratchpad(g, sycl::span(unaligned, bytes)), first, first + count,
                        std::greater<>{});
      });
      std::sort(numbers.rbegin(), numbers.rend());
      ASSERT_EQ(data.read(), numbers) << "team " << static_cast<int>(kind);
    }
  }
}

TEST(GroupSort, SortsByKeyAndKeepsTiesInOrder) {
  using sorted = std::array<int, 5>;
  using sorter = exp::default_sorters::group_key_value_sorter<int, int, std::less<>, 2>;
  const std::vector<int> keys = random_numbers(2 * items, 9);
  const device_array<int> in(keys);
  constexpr std::size_t bytes = sorter::memory_required(sycl::memory_scope::work_group, items);
  const device_array<std::byte> scratch(bytes);
  for (const team kind : {team::work_group, team::sub_group}) {
    const device_array<sorted> results(items);
    in_one_group(kind, [key = in.data(), memory = scratch.data(), out = results.data()](auto g) {
      const exp::group_with_scratchpad helper(g, sycl::span(memory, std::size_t{bytes}));
      const auto rank = static_cast<int>(g.get_local_linear_id());
      const auto [own_key, origin] = exp::sort_key_value_over_group(helper, key[rank], rank);
      int pair[2] = {key[2 * rank], key[2 * rank + 1]};
      int origins[2] = {2 * rank, 2 * rank + 1};
      constexpr auto striped = exp::output_data_placement<exp::group_algorithm_data_placement::striped>;
      exp::sort_key_value_over_group(helper, sycl::span<int, 2>(pair), sycl::span<int, 2>(origins),
                                     exp::properties{striped});
      out[rank] = {own_key, origin, exp::sort_over_group(helper, key[rank]), origins[0], origins[1]};
    });
    const std::size_t size = kind == team::work_group ? items : sub_group_size();
    const auto order_of_first = [&](std::size_t count) {
      std::vector<std::size_t> order(count);
      std::iota(order.begin(), order.end(), 0);
      std::sort(order.begin(), order.end(),
                [&](auto a, auto b) { return std::pair(keys[a], a) < std::pair(keys[b], b); });
      return std::vector<int>(order.begin(), order.end());
    };
    const std::vector<int> singles = order_of_first(size);
    const std::vector<int> doubles = order_of_first(2 * size);
    const std::vector<sorted> got = results.read();
    for (std::size_t rank = 0; rank < size; ++rank) {
      const int key = keys[static_cast<std::size_t>(singles[rank])];
      ASSERT_EQ(got[rank], (sorted{key, singles[rank], key, doubles[rank], doubles[size + rank]}));
    }
  }
}

}  // namespace
}  // namespace test
