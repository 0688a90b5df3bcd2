// Lane-level faults that users of other implementations have reported, each with its whole kind.
#include <array>
#include <bit>
#include <limits>

#include "kernels/per_item.hpp"

namespace test {
namespace {

namespace warp = cohort::warp;
using item1 = sycl::nd_item<1>;
using numbers = std::array<std::uint64_t, 6>;

std::uint32_t lane_of(item1 item) { return item.get_sub_group().get_local_linear_id(); }

[[gnu::noinline]] void look_around(std::uint64_t& ballot, std::uint64_t& size) {
  ballot = bits_of(oneapi::group_ballot(oneapi::this_work_item::get_sub_group(), true));
  size = exp::this_kernel::get_opportunistic_group().get_local_linear_range();
}

TEST(FieldCases, ReturnedLanesAreInactive) {
  const std::uint32_t width = sub_group_size();
  const std::uint64_t all = lanes_where(width, [](auto) { return true; });
  std::vector<std::uint64_t> patterns{
      lanes_where(width, [&](std::uint32_t lane) { return lane < width / 2; }), all & 0x5555555555555555,
      all & 0x9249249249249249};
  for (std::uint32_t lane = 0; lane < width; ++lane) patterns.push_back(all & ~(std::uint64_t{1} << lane));
  for (const std::uint64_t left : patterns) {
    const auto seen = per_item<numbers>(one_group(2 * width), [left](item1 item, numbers& own) {
      if ((left >> lane_of(item) & 1) == 0) return;
      own[0] = bits_of(oneapi::group_ballot(item.get_sub_group(), true));
      own[1] = exp::this_work_item::get_opportunistic_group().get_local_linear_range();
      look_around(own[2], own[3]);
      own[4] = warp::activemask();
      own[5] = static_cast<std::uint64_t>(warp::all(lane_of(item) != 13));
    });
    const auto count = static_cast<std::uint64_t>(std::popcount(left));
    for (std::uint32_t i = 0; i < seen.size(); ++i) {
      const numbers expected{left, count, left, count, left, (left >> 13 & 1) == 0};
      ASSERT_EQ(seen[i], (left >> i % width & 1) != 0 ? expected : numbers{}) << std::hex << left;
    }
  }
}

TEST(FieldCases, AWarpOfSixteenVotesWithoutItsReturnedLanes) {
  if (!has_sub_group_size(16)) GTEST_SKIP() << "the device has no sub-groups of 16";
  const auto body = [](item1 item, numbers& own) {
    if (lane_of(item) % 3 != 0) return;
    own = {static_cast<std::uint64_t>(warp::all(lane_of(item) != 13)), warp::activemask()};
  };
  EXPECT_EQ(per_item<numbers>(one_group(16), body, exp::properties{exp::sub_group_size<16>})[3],
            (numbers{1, 0x9249}));
}

TEST(FieldCases, ABarrierGoesOnWithoutReturnedItems) {
  const auto run = [] {
    const auto seen = per_item<int>(sycl::nd_range<1>{128, 64}, [](item1 item, int& own) {
      if (item.get_global_id(0) >= 100) return;
      sycl::group_barrier(item.get_group());
      own = 1;
    });
    EXPECT_EQ(std::count(seen.begin(), seen.end(), 1), 100);
  };
  is_checked() ? expect_error(sycl::errc::kernel, {"work-group: 1 of 2", "work-items 36-63 returned"}, run)
               : run();
}

TEST(FieldCases, AShortLastSubGroupSplitsByItsRealSize) {
  const std::uint32_t width = sub_group_size();
  if (width < 4) GTEST_SKIP() << "chunks of 4 need sub-groups of 4";
  const auto seen = per_item<numbers>(one_group(40), [](item1 item, numbers& own) {
    const auto part = exp::binary_partition(item.get_sub_group(), lane_of(item) < 3);
    const auto chunk = exp::chunked_partition<4>(item.get_sub_group());
    const exp::fragment<sycl::sub_group> converted = chunk;
    own = {part.get_local_linear_range(), part.get_group_linear_id(),      chunk.get_group_linear_range(),
           chunk.get_group_linear_id(),   converted.get_local_linear_id(), converted.get_group_linear_id()};
  });
  for (std::uint32_t i = 0; i < 40; ++i) {
    const std::uint32_t size = std::min(width, 40 - i / width * width);
    const std::uint32_t lane = i % width;
    ASSERT_EQ(seen[i], (numbers{lane < 3 ? 3 : size - 3, lane < 3, size / 4, lane / 4, lane % 4, lane / 4}))
        << i;
  }
}

template <int Dimensions>
void check_layout(sycl::range<Dimensions> shape) {
  const auto seen =
      per_item<numbers>(sycl::nd_range{shape, shape}, [](sycl::nd_item<Dimensions> item, numbers& own) {
        const sycl::sub_group lanes = item.get_sub_group();
        own = {lanes.get_local_linear_id(),    lanes.get_local_linear_range(),
               lanes.get_group_linear_id(),    lanes.get_group_linear_range(),
               lanes.get_max_local_range()[0], sycl::group_broadcast(lanes, item.get_local_linear_id())};
      });
  const std::size_t width = sub_group_size();
  for (std::size_t i = 0; i < seen.size(); ++i) {
    const std::size_t first = i / width * width;
    ASSERT_EQ(seen[i], (numbers{i % width, std::min(width, seen.size() - first), i / width,
                                (seen.size() + width - 1) / width, width, first}));
  }
}

TEST(FieldCases, SubGroupsAreRunsOfLinearIds) {
  check_layout(sycl::range{16});
  check_layout(sycl::range{8, 4});
  check_layout(sycl::range{3, 5, 7});
}

TEST(FieldCases, MasksHoldSixtyFourLanes) {
  if (!has_sub_group_size(64)) GTEST_SKIP() << "the device has no sub-groups of 64";
  const auto body = [](item1 item, numbers& own) {
    const auto mask = oneapi::group_ballot(item.get_sub_group(), lane_of(item) == 0 || lane_of(item) >= 40);
    own = {bits_of(mask), mask.count(), mask.find_high()[0], mask.size()};
  };
  for (const numbers& seen :
       per_item<numbers>(one_group(64), body, exp::properties{exp::sub_group_size<64>})) {
    ASSERT_EQ(seen, (numbers{0xFFFFFF0000000001, 25, 63, 64}));
  }
}

TEST(FieldCases, AMissingSubGroupSizeIsRefusedWithThoseThatExist) {
  std::string sizes;
  for (const std::size_t size : queue().get_device().get_info<sycl::info::device::sub_group_sizes>()) {
    sizes += (sizes.empty() ? "" : ", ") + std::to_string(size);
  }
  expect_error(sycl::errc::kernel_not_supported, {"128", sizes}, [] {
    queue().parallel_for(one_group(128), exp::properties{exp::sub_group_size<128>}, [](item1) {});
  });
}

template <class T>
void check_ranks_of_odd_lanes() {
  using moved = std::array<T, 3>;
  const auto seen = per_item<moved>(one_group(sub_group_size()), [](item1 item, moved& own) {
    const auto odd = exp::binary_partition(item.get_sub_group(), lane_of(item) % 2 == 1);
    if (lane_of(item) % 2 == 0) return;
    const auto value = static_cast<T>(lane_of(item));
    own = {sycl::shift_group_right(odd, value, 1), sycl::permute_group_by_xor(odd, value, 1),
           sycl::select_from_group(odd, value, 2)};
  });
  EXPECT_EQ(static_cast<int>(seen[5][0]), 3);
  EXPECT_EQ(static_cast<int>(seen[1][1]), 3);
  for (std::size_t lane = 1; lane < seen.size(); lane += 2) EXPECT_EQ(static_cast<int>(seen[lane][2]), 5);
}

TEST(FieldCases, FragmentsShuffleByRank) {
  if (sub_group_size() < 8) GTEST_SKIP() << "it takes lanes up to 5";
  check_ranks_of_odd_lanes<double>();
  check_ranks_of_odd_lanes<sycl::half>();
  check_ranks_of_odd_lanes<long>();
  check_ranks_of_odd_lanes<short>();
}

TEST(FieldCases, ASubGroupIsWholeAgainAfterAnUnevenLoop) {
  for (const std::uint32_t size : {32U, 20U, 64U}) {
    const auto seen = per_item<numbers>(one_group(size), [](item1 item, numbers& own) {
      volatile std::uint64_t& turns = own[1];
      for (std::uint32_t i = 0; i < 3 * lane_of(item); ++i) turns = turns + 1;
      own[0] = sycl::reduce_over_group(item.get_sub_group(), 1U, sycl::plus<>{});
      own[2] = static_cast<std::uint64_t>(sycl::reduce_over_group(item.get_sub_group(), 1.F, sycl::plus<>{}));
    });
    const std::uint32_t width = sub_group_size();
    for (std::uint32_t i = 0; i < size; ++i) {
      const std::uint32_t lanes = std::min(width, size - i / width * width);
      ASSERT_EQ(seen[i], (numbers{lanes, 3 * (i % width), lanes}));
    }
  }
}

TEST(FieldCases, WarpShufflesStayInTheirSegments) {
  const std::uint32_t lanes = sub_group_size();
  for (std::uint32_t width = 1; width <= lanes; width *= 2) {
    for (const std::uint32_t operand : {0U, 1U, 3U, 8U, 9U, 31U, 33U, ~0U}) {
      const auto seen = per_item<numbers>(one_group(lanes), [=](item1 item, numbers& own) {
        const std::uint64_t v = lane_of(item);
        const auto w = static_cast<int>(width);
        const auto signed_operand = static_cast<int>(operand);
        own = {warp::shfl(v, signed_operand, w), warp::shfl_up(v, operand, w), warp::shfl_down(v, operand, w),
               warp::shfl_xor_sync(warp::full_mask, v, signed_operand, w)};
      });
      for (std::uint64_t lane = 0; lane < lanes; ++lane) {
        const std::uint64_t start = lane - lane % width;
        const std::uint64_t crossed = lane ^ operand % lanes;
        ASSERT_EQ(seen[lane],
                  (numbers{start + operand % width, lane % width >= operand ? lane - operand : lane,
                           lane % width + operand < width ? lane + operand : lane,
                           crossed < start + width ? crossed : lane}))
            << "width " << width << ", operand " << operand;
      }
    }
  }
}

TEST(FieldCases, ExclusiveScansStartFromTheTrueIdentity) {
  struct starts {
    bool all_bits[3];
    float least[3];
  };
  const auto seen = per_item<starts>(one_group(32), [](item1 item, starts& own) {
    const auto scan = [&](auto group, int i) {
      own.all_bits[i] = sycl::exclusive_scan_over_group(group, true, sycl::bit_and<bool>{});
      own.least[i] = sycl::exclusive_scan_over_group(group, 1.F, sycl::minimum<float>{});
    };
    scan(item.get_group(), 0);
    scan(item.get_sub_group(), 1);
    scan(exp::binary_partition(item.get_sub_group(), lane_of(item) % 2 == 0), 2);
  });
  for (int i = 0; i < 3; ++i) {
    EXPECT_TRUE(seen[0].all_bits[i] && seen[31].all_bits[i]);
    EXPECT_EQ(seen[0].least[i], std::numeric_limits<float>::infinity());
  }
  EXPECT_EQ(seen[1].least[0], 1.F);
}

}  // namespace
}  // namespace test
