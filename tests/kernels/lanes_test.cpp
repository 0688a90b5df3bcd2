// Masks, tangles, matches, and what happens when lanes wait for each other in vain.
#include <array>
#include <bit>
#include <bitset>
#include <random>

#include "kernels/per_item.hpp"

namespace test {
namespace {

namespace warp = cohort::warp;
using item1 = sycl::nd_item<1>;
using findings = std::array<std::uint64_t, 5>;
using oneapi::sub_group_mask;

static_assert(sycl::is_group_v<exp::opportunistic_group> &&
              exp::is_user_constructed_group_v<exp::tangle<sycl::sub_group>>);
static_assert(exp::is_fixed_topology_group_v<exp::root_group<2>> &&
              !exp::is_user_constructed_group_v<sycl::sub_group>);

TEST(SubGroupMask, AgreesWithBitset) {
  std::mt19937_64 engine(2);
  sub_group_mask mask;
  std::bitset<64> expected;
  ASSERT_EQ(mask.size(), sub_group_mask::max_bits);
  for (int step = 0; step < 4000; ++step) {
    const std::uint64_t bits = engine();
    const std::size_t at = engine() % 64;
    switch (engine() % 10) {
      case 0: mask ^= sub_group_mask(bits), expected ^= bits; break;
      case 1:
        mask = (mask | sub_group_mask(bits)) << at, expected = (expected | std::bitset<64>(bits)) << at;
        break;
      case 2: mask >>= at + 3, expected >>= at + 3; break;
      case 3: mask = ~mask, expected.flip(); break;
      case 4: mask[at] = ~mask[63 - at], expected[at] = !expected[63 - at]; break;
      case 5: mask.flip(at), expected.flip(at); break;
      case 6: mask.reset_low(), expected &= expected.to_ullong() - 1; break;
      case 7: mask.reset_high(), expected ^= std::bit_floor(expected.to_ullong()); break;
      case 8:
        mask &= sub_group_mask(sycl::marray<unsigned, 2>(bits & UINT32_MAX, bits >> 32)), expected &= bits;
        break;
      default:
        mask.insert_bits(static_cast<signed char>(bits), at);
        for (std::size_t i = at; i < std::min<std::size_t>(at + 8, 64); ++i)
          expected[i] = (bits >> (i - at) & 1) != 0;
    }
    const std::uint64_t value = expected.to_ullong();
    sycl::marray<std::uint16_t, 3> words;
    mask.extract_bits(words, at);
    ASSERT_EQ(bits_of(mask), value) << step;
    ASSERT_EQ(words[2], (value >> at >> 32) & 0xFFFF);
    ASSERT_EQ((findings{mask.count(), mask.find_low(), mask.find_high(), mask.all(), mask.none()}),
              (findings{expected.count(), static_cast<std::uint64_t>(std::countr_zero(value)),
                        value == 0 ? 64U : std::bit_width(value) - 1U, expected.all(), expected.none()}));
  }
}

TEST(SubGroupMask, IsAsWideAsTheWidestSubGroup) {
  const auto seen = per_item<findings>(one_group(1), [](item1 item, findings& own) {
    sub_group_mask mask = oneapi::group_ballot(item.get_sub_group(), false);
    own = {mask.size(), mask.find_low(), (~mask).count(), sub_group_mask(~0ULL).count()};
    mask.set(sub_group_mask::max_bits - 1);
    own[4] = mask.count();
  });
  const std::uint64_t width = sub_group_size();
  EXPECT_EQ(seen[0], (findings{width, width, width, width, width == 64}));
}

TEST(Tangle, FollowsBranchesLoopsAndReturns) {
  const std::uint32_t width = sub_group_size();
  const auto seen = per_item<findings>(one_group(width), [](item1 item, findings& own) {
    const sycl::sub_group lanes = item.get_sub_group();
    const std::uint32_t lane = lanes.get_local_linear_id();
    const auto members = [lane](auto group) {
      return sycl::reduce_over_group(group, std::uint64_t{1} << lane, sycl::bit_or<>{});
    };
    if (lane % 7 == 6) return;
    if (lane % 3 == 0) {
      own[0] = members(exp::entangle(lanes));
      if (lane % 2 == 0) own[1] = members(exp::get_tangle_group(lanes));
    } else {
      own[2] = members(exp::entangle(lanes));
    }
    for (std::uint32_t turn = 0; turn < lane % 4; ++turn) own[3] = members(exp::entangle(lanes));
    own[4] = members(exp::entangle(lanes));
  });
  for (std::uint32_t lane = 0; lane < width; ++lane) {
    if (lane % 7 == 6) continue;
    const auto those = [&](auto holds) {
      return holds(lane) ? lanes_where(width, [&](std::uint32_t l) { return l % 7 != 6 && holds(l); }) : 0;
    };
    EXPECT_EQ(seen[lane],
              (findings{those([](auto l) { return l % 3 == 0; }), those([](auto l) { return l % 6 == 0; }),
                        those([](auto l) { return l % 3 != 0; }),
                        those([&](auto l) { return l % 4 != 0 && l % 4 >= lane % 4; }),
                        those([](auto) { return true; })}))
        << "lane " << lane;
  }
}

TEST(Tangle, DoesNotWaitForLanesAtABarrier) {
  const auto seen = per_item<std::uint32_t>(one_group(64), [](item1 item, std::uint32_t& own) {
    if (item.get_local_id(0) % 2 == 0) own = exp::entangle(item.get_sub_group()).get_local_linear_range();
    sycl::group_barrier(item.get_group());
  });
  EXPECT_EQ(seen[62], (sub_group_size() + 1) / 2);
}

TEST(Warp, MatchesAndVotes) {
  const std::uint32_t width = sub_group_size();
  const auto seen = per_item<findings>(one_group(width), [](item1, findings& own) {
    const int lane = warp::lane();
    const std::uint64_t even = warp::ballot(lane % 2 == 0);
    own[0] = warp::match_any(lane % 3 * 0x100000000LL);
    own[1] = warp::match_all(lane / 2 == 0 ? 1.F : 2.F);
    own[2] = static_cast<std::uint64_t>(warp::any(lane == warp::size() - 1 ? 256 : 0));
    if (lane % 2 != 0) return;
    own[3] = warp::match_all_sync(even, lane % 2);
    own[4] = warp::ballot_sync(even, lane % 4);
  });
  for (std::uint32_t lane = 0; lane < width; ++lane) {
    const bool is_even = lane % 2 == 0;
    EXPECT_EQ(seen[lane], (findings{lanes_where(width, [&](auto l) { return l % 3 == lane % 3; }),
                                    width > 2 ? 0U : (1U << width) - 1, 1,
                                    lanes_where(width, [&](auto l) { return is_even && l % 2 == 0; }),
                                    lanes_where(width, [&](auto l) { return is_even && l % 4 == 2; })}));
  }
}

TEST(LabeledPartition, NumbersFragmentsByTheirLeaders) {
  const std::uint32_t width = sub_group_size();
  const auto seen = per_item<findings>(one_group(width), [](item1 item, findings& own) {
    const auto peers = cohort::labeled_partition(item.get_sub_group(), 9 - warp::lane() % 5);
    own = {peers.get_group_linear_id(), peers.get_group_linear_range(), peers.leader()};
  });
  for (std::uint32_t lane = 0; lane < width; ++lane)
    EXPECT_EQ(seen[lane], (findings{lane % 5, std::min(5U, width), lane < 5}));
}

TEST(AggregatedAdd, HandsOutDisjointRuns) {
  const device_array<unsigned> counters(3);
  constexpr unsigned items = 600;
  const auto starts =
      per_item<unsigned>(sycl::nd_range<1>{items, 100}, [at = counters.data()](item1 item, unsigned& own) {
        const auto i = static_cast<unsigned>(item.get_global_id(0));
        if (i % 5 != 0) own = cohort::aggregated_add(at + i % 3, i % 5);
      });
  const std::vector<unsigned> totals = counters.read();
  for (unsigned bin = 0; bin < 3; ++bin) {
    std::vector<int> uses(totals[bin]);
    for (unsigned i = bin; i < items; i += 3) {
      for (unsigned k = 0; k < i % 5; ++k) ++uses.at(starts[i] + k);
    }
    EXPECT_EQ(uses, std::vector<int>(400, 1));
  }
}

TEST(FloatBits, AreStoredAndNotConverted) {
  struct low_bits {
    std::uint32_t of_double;
    std::uint16_t of_float;
  };
  const auto seen = per_item<low_bits>(one_group(1), [](item1 item, low_bits& own) {
    const std::size_t three = item.get_local_range(0) + 2;
    own.of_double =
        static_cast<std::uint32_t>(sycl::bit_cast<std::uint64_t>(100.0 / static_cast<double>(three)));
    own.of_float =
        static_cast<std::uint16_t>(sycl::bit_cast<std::uint32_t>(100.F / static_cast<float>(three)));
  });
  EXPECT_EQ(seen[0].of_double, 0xAAAAAAABU);
  EXPECT_EQ(seen[0].of_float, 0x5555U);
}

class Stuck : public testing::Test {
 protected:
  void SetUp() override {
    if (!on_cpu()) GTEST_SKIP() << "only the CPU can see a deadlock";
  }
  void TearDown() override {
    if (IsSkipped()) return;
    const auto count = [](item1 item, int& own) {
      own = sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>{});
    };
    EXPECT_EQ(per_item<int>(one_group(70), count)[69], 70) << "the queue must stay usable";
  }
};

TEST_F(Stuck, ADeadlockNamesBothLinesAndTheLanes) {
  if (sub_group_size() < 4) GTEST_SKIP() << "it takes two lanes on each side";
  constexpr int line = __LINE__;
  const auto body = [](item1 item, int&) {
    if (item.get_local_id(0) < 2) sycl::group_barrier(item.get_sub_group());
    sycl::group_barrier(item.get_group());
  };
  const auto site = [](int offset) { return "lanes_test.cpp:" + std::to_string(line + offset); };
  expect_error(sycl::errc::kernel, {"deadlock", "lanes 0-1 of sub-group 0", site(2), site(3)},
               [&] { per_item<int>(one_group(64), body); });
}

TEST_F(Stuck, DifferentCollectivesDoNotMeet) {
  expect_error(sycl::errc::kernel, {"deadlock", "lanes_test.cpp"}, [] {
    per_item<int>(one_group(2), [](item1 item, int& own) {
      if (item.get_local_id(0) == 0) own = sycl::any_of_group(item.get_group(), true);
      sycl::group_barrier(item.get_group());
    });
  });
}

TEST_F(Stuck, AChunkLargerThanItsParentIsRefused) {
  expect_error(sycl::errc::kernel, {"chunk is larger", "lanes_test.cpp"}, [] {
    per_item<int>(one_group(64), [](item1 item, int&) {
      exp::chunked_partition<2>(exp::chunked_partition<1>(item.get_sub_group()));
    });
  });
}

std::uint32_t leaves_below(std::uint32_t depth) {
  return depth == 0 ? 1 : leaves_below(depth - 1) + leaves_below(depth - 1);
}

/// Whether lanes return apart depends on the pattern of their depths, so there are many.
std::uint32_t leaves_of(std::size_t item) {
  const auto mixed = static_cast<std::uint32_t>(item) * 0x9E3779B9;
  return leaves_below(((mixed ^ mixed >> 15) * 0x45D9F3B >> 16) % 5);
}

/// Each sub-group's lanes that take part add up their leaves.
template <class Sum>
void expect_sums_of_leaves(bool (*takes_part)(std::size_t item), Sum sum) {
  if (on_opencl()) GTEST_SKIP() << refuses_recursion;
  const std::vector<std::uint32_t> seen = per_item<std::uint32_t>(sycl::nd_range<1>{1 << 14, 128}, sum);
  for (std::size_t first = 0; first < seen.size(); first += sub_group_size()) {
    std::uint32_t expected = 0;
    for (std::size_t item = first; item < first + sub_group_size(); ++item)
      expected += takes_part(item) ? leaves_of(item) : 0;
    for (std::size_t item = first; item < first + sub_group_size(); ++item)
      ASSERT_EQ(seen[item], takes_part(item) ? expected : 0) << "work-item " << item;
  }
}

TEST(Lanes, MeetAfterRecursionsOfDifferentDepths) {
  expect_sums_of_leaves([](std::size_t) { return true; },
                        [](sycl::nd_item<1> item, std::uint32_t& sum) {
                          sum = sycl::reduce_over_group(item.get_sub_group(),
                                                        leaves_of(item.get_global_id(0)), sycl::plus<>{});
                        });
}

TEST(Lanes, OfAFragmentMeetOnBothSidesOfARecursion) {
  expect_sums_of_leaves([](std::size_t item) { return item % 3 != 0; },
                        [](sycl::nd_item<1> item, std::uint32_t& sum) {
                          const bool takes_part = item.get_global_id(0) % 3 != 0;
                          const auto some = exp::binary_partition(item.get_sub_group(), takes_part);
                          if (!takes_part) return;
                          sycl::group_barrier(some);
                          sum =
                              sycl::reduce_over_group(some, leaves_of(item.get_global_id(0)), sycl::plus<>{});
                        });
}

}  // namespace
}  // namespace test
