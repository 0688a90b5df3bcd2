// Loops and pointers that a GPU's pipeline rewrites, against the same code on the host.
#include <cmath>
#include <numeric>
#include <random>

#include "support/device.hpp"

namespace {

constexpr std::size_t table_size = 1024;

/// The result depends on the order of the turns, and on the counter's last value.
template <class Counter, class Bound, class GoesOn>
struct strided_walk {
  Counter first;
  Counter stride;
  Bound bound;

  std::uint32_t operator()(const std::uint32_t* table) const {
    std::uint32_t hash = 1;
    Counter at = first;
    for (; GoesOn{}(static_cast<Bound>(at), bound); at = static_cast<Counter>(at + stride)) {
      const std::uint32_t value = table[static_cast<std::size_t>(at) % table_size];
      hash = value % 4 == 0 ? hash * 3 : hash + table[value % table_size];
    }
    return hash ^ static_cast<std::uint32_t>(at);
  }
};

template <class Counter, class Bound, class GoesOn>
void check_walks(Counter around, int direction) {
  std::mt19937 random(15);
  std::vector<std::uint32_t> values(table_size);
  std::ranges::generate(values, std::ref(random));
  std::vector<strided_walk<Counter, Bound, GoesOn>> walks;
  std::vector<std::uint32_t> expected;
  for (int i = 0; i < 300; ++i) {
    const int stride = direction * static_cast<int>(1 + random() % 9);
    const int turns = i % 15;
    const int slack =
        std::is_same_v<GoesOn, std::not_equal_to<>> ? 0 : direction * static_cast<int>(random() % 3);
    const auto first = static_cast<Counter>(around - static_cast<Counter>(turns * stride + slack));
    walks.push_back({first, static_cast<Counter>(stride), static_cast<Bound>(around)});
    expected.push_back(walks.back()(values.data()));
  }
  const test::device_array<std::uint32_t> table(values), results(walks.size());
  const test::device_array all(walks);
  test::queue().parallel_for(walks.size(), [walk = all.data(), in = table.data(),
                                            out = results.data()](std::size_t i) { out[i] = walk[i](in); });
  EXPECT_EQ(results.read(), expected);
}

// A look ahead passes the end of the counter's range, though the loop does not.
TEST(Loops, WithAStrideEndWhereTheySay) {
  check_walks<int, int, std::less<>>(INT_MAX - 9, 1);
  check_walks<int, int, std::greater_equal<>>(INT_MIN + 10, -1);
  check_walks<int, std::size_t, std::less<>>(500, 1);
  check_walks<unsigned, unsigned, std::less_equal<>>(UINT_MAX - 10, 1);
  check_walks<unsigned, std::int64_t, std::greater<>>(9, -1);
  check_walks<std::uint8_t, int, std::not_equal_to<>>(3, 1);
  check_walks<std::size_t, std::size_t, std::less<>>(SIZE_MAX - 9, 1);
}

struct nested_pointers {
  const float* from;
  struct {
    float* to;
  } inner;

  void operator()(std::ptrdiff_t step, int count) const {
    for (int i = 0; i < count; ++i) inner.to[i] = std::fma(from[i * step], 0.5F, static_cast<float>(i));
  }
};

TEST(Pointers, ThatOverlapSeeEachOthersWrites) {
  constexpr int size = 128;  // Allocations of this size touch on a GPU.
  const auto run = [](nested_pointers pointers, std::ptrdiff_t step, int count) {
    test::queue().single_task([=] { pointers(step, count); });
  };
  std::vector<float> first(size), second(size), third(size);
  std::iota(first.begin(), first.end(), 1.F);
  const test::device_array a(first), b(second), c(third);
  const auto check = [&](const auto& choose, std::ptrdiff_t step, int count) {
    choose(first.data(), second.data(), third.data())(step, count);
    run(choose(a.data(), b.data(), c.data()), step, count);
    EXPECT_EQ(a.read(), first);
    EXPECT_EQ(b.read(), second);
    EXPECT_EQ(c.read(), third);
  };
  check([](float* x, float*, float* z) { return nested_pointers{x, {z}}; }, 1, size);
  check([](float* x, float* y, float*) { return nested_pointers{x, {y}}; }, 1, size);
  check([](float* x, float*, float*) { return nested_pointers{x, {x + 1}}; }, 1, size - 1);
  check([](float* x, float*, float*) { return nested_pointers{x + size - 1, {x}}; }, -1, size);
}

}  // namespace
