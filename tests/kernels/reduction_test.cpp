// sycl::reduction, against a serial loop.
#include <cohort/warp.hpp>
#include <random>

#include "support/device.hpp"

namespace {

using sycl::property::reduction::initialize_to_identity;
using test::device_array;

std::uint32_t value_at(std::size_t i) { return static_cast<std::uint32_t>(i * 2654435761U >> 7) % 1000; }

/// Has no default constructor, and its operator no identity that Cohort knows.
struct interval {
  interval(std::uint32_t least, std::uint32_t most) : low(least), high(most) {}
  std::uint32_t low;
  std::uint32_t high;
  bool operator==(const interval&) const = default;
};

constexpr auto hull = [](const interval& a, const interval& b) {
  return interval(a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high);
};

std::size_t linear_id(const sycl::item<2>& at) { return at.get_linear_id(); }
std::size_t linear_id(const sycl::nd_item<2>& at) { return at.get_global_linear_id(); }

template <class Extent>
void check_several_at_once(const Extent& extent, std::size_t count) {
  const device_array<std::uint64_t> sum(1, 5);
  const device_array<std::uint32_t> largest(1, 2000);
  const device_array<interval> bounds(1, interval(500, 500));
  const device_array<int> few(3, 1);
  test::queue().parallel_for(extent, sycl::reduction(sum.data(), sycl::plus<>()),
                             sycl::reduction(largest.data(), sycl::maximum<>(), initialize_to_identity()),
                             sycl::reduction(bounds.data(), hull),
                             sycl::reduction(sycl::span<int, 3>(few.data(), 3), sycl::plus<>()),
                             [](auto at, auto& to_sum, auto& to_largest, auto& to_bounds, auto& to_few) {
                               const std::uint32_t value = value_at(linear_id(at));
                               to_sum += value;
                               if (value % 3 == 0) return;
                               to_largest.combine(value);
                               to_bounds.combine({value, value});
                               ++to_few[value % 3];
                             });

  std::uint64_t expected_sum = 5;
  std::uint32_t expected_largest = 0;
  interval expected_bounds(500, 500);
  std::vector<int> expected_few(3, 1);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t value = value_at(i);
    expected_sum += value;
    if (value % 3 == 0) continue;
    expected_largest = std::max(expected_largest, value);
    expected_bounds = hull(expected_bounds, {value, value});
    ++expected_few[value % 3];
  }
  std::vector<interval> actual_bounds(1, interval(0, 0));
  test::queue().copy(bounds.data(), actual_bounds.data(), 1);
  EXPECT_EQ(sum.read().front(), expected_sum) << count;
  EXPECT_EQ(largest.read().front(), expected_largest) << count;
  EXPECT_EQ(actual_bounds.front(), expected_bounds) << count;
  EXPECT_EQ(few.read(), expected_few) << count;
}

TEST(Reduction, OverRandomRangesAndWorkGroups) {
  std::mt19937 random(5);
  for (int round = 0; round < 12; ++round) {
    const sycl::range<2> local(1 + random() % 5, 1 + random() % 40);
    const sycl::range<2> global = local * sycl::range<2>(random() % 7, 1 + random() % 12);
    check_several_at_once(global, global.size());
    check_several_at_once(sycl::nd_range<2>(global, local), global.size());
  }
  check_several_at_once(sycl::nd_range<2>({33, 34}, {1, 1}), std::size_t{33} * 34);
  // On a GPU, so many work-groups leave their results to a second launch.
  for (const sycl::range<2> local : {sycl::range<2>(1, 1), {3, 23}, {2, 128}}) {
    const sycl::range<2> global = local * sycl::range<2>(7, test::on_cuda() ? 5003 : 3);
    check_several_at_once(sycl::nd_range<2>(global, local), global.size());
  }
}

TEST(Reduction, OfFloatsGivesTheSameBitsEveryTime) {
  const std::size_t count = test::on_cuda() ? 10'000'019 : 100'003;
  const auto term = [](std::size_t i) { return 0.001F * static_cast<float>(value_at(i)); };
  double exact = 0;
  for (std::size_t i = 0; i < count; ++i) exact += static_cast<double>(term(i));
  std::vector<float> sums;
  for (int run = 0; run < 3; ++run) {
    sycl::buffer<float> sum(1);
    test::queue().submit([&](sycl::handler& h) {
      h.parallel_for(count, sycl::reduction(sum, h, sycl::plus<>(), initialize_to_identity()),
                     [=](std::size_t i, auto& to) { to += term(i); });
    });
    sums.push_back(sycl::host_accessor(sum)[0]);
  }
  EXPECT_NEAR(sums[0], exact, 1e-5 * exact);
  EXPECT_EQ(sums, std::vector(3, sums[0]));
}

TEST(Reduction, IntoALargeSpan) {
  const device_array<std::uint32_t> counts(1000, 9);
  const device_array<std::uint8_t> wrapped(1000, 9);
  test::queue().parallel_for(
      5000,
      sycl::reduction(sycl::span<std::uint32_t, 1000>(counts.data(), 1000), sycl::plus<>(),
                      initialize_to_identity()),
      sycl::reduction(sycl::span<std::uint8_t, 1000>(wrapped.data(), 1000), sycl::plus<>()),
      [](std::size_t i, auto& to_counts, auto& to_wrapped) {
        ++to_counts[value_at(i)];
        to_wrapped[value_at(i) % 7] += 1;
      });
  std::vector<std::uint32_t> expected_counts(1000);
  std::vector<std::uint8_t> expected_wrapped(1000, 9);
  for (std::size_t i = 0; i < 5000; ++i) {
    ++expected_counts[value_at(i)];
    ++expected_wrapped[value_at(i) % 7];
  }
  EXPECT_EQ(counts.read(), expected_counts);
  EXPECT_EQ(wrapped.read(), expected_wrapped);
}

TEST(Reduction, LeavesReturnedLanesOutOfLaterCollectives) {
  const device_array<int> total(1);
  test::queue().parallel_for(sycl::nd_range<1>(256, 64), sycl::reduction(total.data(), sycl::plus<>()),
                             [](sycl::nd_item<1> item, auto& to) {
                               to += 1000;
                               if (item.get_local_id(0) % 4 != 0) return;
                               const auto left = test::oneapi::group_ballot(item.get_sub_group(), true);
                               to += static_cast<int>(left.count());
                             });
  const int left_in_each = std::max(1, static_cast<int>(test::sub_group_size()) / 4);
  EXPECT_EQ(total.read().front(), 256 * 1000 + 64 * left_in_each);
}

TEST(Reduction, RefusesWhatCannotBeDone) {
  const device_array<interval> bounds(1, interval(0, 0));
  test::expect_error(sycl::errc::invalid, {"needs an identity"},
                     [&] { sycl::reduction(bounds.data(), hull, initialize_to_identity()); });
  test::expect_error(sycl::errc::invalid, {"null pointer"},
                     [] { sycl::reduction(static_cast<int*>(nullptr), sycl::plus<>()); });
  test::expect_error(sycl::errc::invalid, {"one element, but has 2"}, [] {
    sycl::buffer<int> two(2);
    test::queue().submit([&](sycl::handler& h) { sycl::reduction(two, h, sycl::plus<>()); });
  });
}

}  // namespace
