#include "backends/cpu/fibers/seeded_random.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace {

// A seed in a report has to replay on another machine.
TEST(SeededRandom, IsSplitMix64) {
  cohort::cpu::seeded_random random(0);
  EXPECT_EQ(random.next(), 0xE220A8397B1DCDAFU);
  EXPECT_EQ(random.next(), 0x6E789E6AA1B965F4U);
}

TEST(SeededRandom, APermutationGivesEachNumberOnce) {
  cohort::cpu::seeded_random random(1);
  for (const std::size_t count : {1U, 2U, 63U, 64U, 65U, 1000U}) {
    const std::uint64_t key = random.next();
    std::vector<std::size_t> order(count);
    for (std::size_t i = 0; i < count; ++i) order[i] = cohort::cpu::permute(i, count, key);
    if (count > 2) {
      EXPECT_FALSE(std::ranges::is_sorted(order));
    }
    std::ranges::sort(order);
    for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(order[i], i) << "of " << count;
  }
}

}  // namespace
