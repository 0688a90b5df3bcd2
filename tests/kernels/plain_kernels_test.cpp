// Kernels with no collective, in the shapes that the CPU makes vector code of, against serial loops.
#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "kernels/per_item.hpp"

namespace test {
namespace {

using relaxed_int = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;

std::vector<int> seeded_numbers(std::size_t count, int bound) {
  std::mt19937 random(static_cast<unsigned>(count));
  std::vector<int> numbers(count);
  for (int& each : numbers) each = std::uniform_int_distribution(-bound, bound)(random);
  return numbers;
}

/// Long enough to be worth vector code, and of a length that differs between lanes.
unsigned churned(std::size_t value) {
  auto state = static_cast<unsigned>(value);
  for (unsigned turn = 0; turn < 9 + value % 4; ++turn) state = (state ^ state >> 7) * 0x9E3779B1U + turn;
  return state;
}

TEST(PlainKernels, EachIndexOfARangeRunsOnceWhateverItsRows) {
  for (const std::size_t row : {1U, 13U, 32U, 45U, 1500U}) {
    const sycl::range<3> extent(3, 5, row);
    const device_array<unsigned> out(extent.size());
    queue().parallel_for(extent, [out = out.data()](sycl::item<3> at) {
      out[at.get_linear_id()] += churned(at[0] * 100'000 + at[1] * 10'000 + at[2]);
    });
    const std::vector<unsigned> seen = out.read();
    for (std::size_t i = 0; i < seen.size(); ++i)
      ASSERT_EQ(seen[i], churned(i / row / 5 * 100'000 + i / row % 5 * 10'000 + i % row))
          << i << " of " << row;
  }
}

TEST(PlainKernels, DivideByVariablesOfEitherSign) {
  const auto divide = [](int id, int start, int divisor) {
    const int value = start + id;
    const auto wide = static_cast<std::int64_t>(value) * (id % 64 == 9 ? 1LL << 20 : 1);
    return churned(static_cast<unsigned>(value / divisor)) + 3 * static_cast<unsigned>(value % divisor) +
           5 * (static_cast<unsigned>(value) / static_cast<unsigned>(divisor)) +
           7 * static_cast<unsigned>(wide / divisor + wide % (id + 1));
  };
  for (const int start : {0, -50, INT_MAX - 200, INT_MIN + 1}) {
    for (const int divisor : {1, -1, 7, 48, -48, INT_MAX}) {
      const auto seen =
          per_item<unsigned>(sycl::nd_range<1>{192, 64}, [=](sycl::nd_item<1> item, unsigned& out) {
            out = divide(static_cast<int>(item.get_global_id(0)), start, divisor);
          });
      for (int id = 0; id < 192; ++id)
        ASSERT_EQ(seen[static_cast<std::size_t>(id)], divide(id, start, divisor))
            << start + id << " by " << divisor;
    }
  }
}

TEST(PlainKernels, DivideInABranchThatTheFirstLaneSkips) {
  constexpr unsigned items = 4096;
  std::mt19937 random(7);
  std::vector<unsigned> numbers{0x8000'0000U, 1,           ~0U, ~0U, ~0U, 1, ~0U, 0x8000'0001U,
                                0x8000'0000U, 0x8000'0000U};
  while (numbers.size() < 2 * items) numbers.push_back(static_cast<unsigned>(random() >> random() % 32) | 2);
  const auto divide = [](const unsigned* all, unsigned id, unsigned common, unsigned by) {
    if (id % 16 == 0) return 0U;
    const unsigned x = all[2 * (id - 1)];
    const unsigned y = all[2 * (id - 1) + 1];
    return all[common / by] + 3 * all[common % by] + 5 * (x / y) + 7 * (y % (x | 1)) +
           11 * static_cast<unsigned>(static_cast<int>(x) / static_cast<int>(y));
  };
  const device_array<unsigned> all(numbers);
  const auto seen = per_item<unsigned>(
      sycl::nd_range<1>{items, 64}, [=, all = all.data(), by = 1000U](sycl::nd_item<1> item, unsigned& out) {
        out = divide(all, static_cast<unsigned>(item.get_global_id(0)),
                     77'777 + static_cast<unsigned>(item.get_group(0)), by);
      });
  for (unsigned id = 0; id < items; ++id)
    ASSERT_EQ(seen[id], divide(numbers.data(), id, 77'777 + id / 64, 1000)) << id;
}

template <class T, std::size_t Members>
void expect_only_one_member_changes() {
  constexpr std::size_t count = 150;
  std::vector<T> expected(count * Members);
  std::iota(expected.begin(), expected.end(), T{1});
  const device_array<T> records(expected);
  const auto update = [](T* all, std::size_t i) {
    all[i * Members] =
        static_cast<T>(churned(static_cast<std::size_t>(all[i * Members + Members - 1])) % 100);
  };
  queue().parallel_for(count, [=, all = records.data()](std::size_t i) { update(all, i); });
  for (std::size_t i = 0; i < count; ++i) update(expected.data(), i);
  EXPECT_EQ(records.read(), expected);
}

TEST(PlainKernels, TouchOnlyTheirMembersOfConsecutiveRecords) {
  expect_only_one_member_changes<std::uint8_t, 4>();
  expect_only_one_member_changes<std::uint16_t, 7>();
  expect_only_one_member_changes<float, 3>();
  expect_only_one_member_changes<std::uint64_t, 2>();
}

TEST(PlainKernels, WalkColumnsWhoseStartsWrapAmongTheLanes) {
  constexpr std::size_t rows = 5;
  const std::vector<int> table = seeded_numbers(256 * rows, 1000);
  const device_array<int> on_device(table);
  const auto walk = [](const int* first, std::size_t id, std::size_t turns) {
    const int* place = first + static_cast<std::uint8_t>(id + 200);
    unsigned state = 0;
    for (std::size_t turn = 0; turn < turns; ++turn, place += 256)
      state = churned(state % 1000) + static_cast<unsigned>(*place);
    return state;
  };
  const auto seen = per_item<unsigned>(
      one_group(128),
      [=, first = on_device.data(), turns = table.size() / 256](sycl::nd_item<1> item, unsigned& out) {
        out = walk(first, item.get_global_id(0), turns);
      });
  for (std::size_t id = 0; id < seen.size(); ++id) ASSERT_EQ(seen[id], walk(table.data(), id, rows)) << id;
}

TEST(PlainKernels, UpdatesOfOneIntegerGiveWhatSomeOrderWould) {
  const std::vector<int> values = seeded_numbers(300, 100'000);
  const device_array<int> in(values);
  const device_array<int> before(values.size());
  const device_array<int> totals(std::vector{INT_MAX, INT_MIN, 0});
  queue().parallel_for(values.size(),
                       [in = in.data(), before = before.data(), totals = totals.data()](std::size_t i) {
                         relaxed_int(totals[0]).fetch_min(in[i]);
                         before[i] = relaxed_int(totals[1]).fetch_max(in[i]);
                         if (in[i] > 0) relaxed_int(totals[2]).fetch_xor(in[i]);
                       });
  int parity = 0;
  for (const int each : values) parity ^= std::max(each, 0);
  EXPECT_EQ(totals.read(), (std::vector{std::ranges::min(values), std::ranges::max(values), parity}));

  // Those that raised the maximum form one chain.
  const std::vector<int> seen = before.read();
  std::set<std::pair<int, int>> raises;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (seen[i] < values[i]) ASSERT_TRUE(raises.emplace(seen[i], values[i]).second);
  }
  int maximum = INT_MIN;
  for (const auto& [from, to] : raises) ASSERT_EQ(from, std::exchange(maximum, to));
}

TEST(PlainKernels, ProbesPutEachKeyInOneSlot) {
  constexpr int empty = INT_MIN;
  constexpr unsigned slots = 256;
  const std::vector<int> keys = seeded_numbers(1000, 100);
  const device_array<int> in(keys);
  const device_array<int> table(std::vector<int>(slots, empty));
  queue().parallel_for(keys.size(), [in = in.data(), table = table.data()](std::size_t i) {
    const int key = in[i];
    for (unsigned slot = churned(static_cast<unsigned>(key)) % slots;; slot = (slot + 1) % slots) {
      int found = empty;
      if (relaxed_int(table[slot]).compare_exchange_strong(found, key) || found == key) break;
    }
  });
  std::vector<int> held = table.read();
  std::erase(held, empty);
  std::ranges::sort(held);
  const std::set<int> distinct(keys.begin(), keys.end());
  EXPECT_EQ(held, std::vector<int>(distinct.begin(), distinct.end()));
}

TEST(PlainKernels, TheTailOfAGaussianIsZero) {
  const auto seen = per_item<double>(one_group(128), [](sycl::nd_item<1> item, double& out) {
    out = sycl::exp(-7. * static_cast<double>(item.get_global_id(0)));
  });
  for (std::size_t id = 0; id < seen.size(); ++id)
    ASSERT_DOUBLE_EQ(seen[id], std::exp(-7. * static_cast<double>(id)));
  EXPECT_EQ(seen.back(), 0);
}

}  // namespace
}  // namespace test
