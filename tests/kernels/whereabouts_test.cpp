// Every way for a work-item to ask who it is and where it runs.
#include <array>
#include <cohort/per_core.hpp>
#include <cohort/spirv.hpp>

#include "kernels/per_item.hpp"

namespace test {
namespace {

namespace khr = sycl::khr;
using item1 = sycl::nd_item<1>;
using level = khr::execution_locations;

/// The line of the first check that fails, or 0.
#define REQUIRE_IN_KERNEL(condition) \
  if (!(condition)) return __LINE__

template <int Dimensions>
[[gnu::noinline]] int check_free_functions(const sycl::nd_item<Dimensions>& item) {
  REQUIRE_IN_KERNEL(oneapi::this_work_item::get_nd_item<Dimensions>() == item);
  REQUIRE_IN_KERNEL(exp::this_nd_item<Dimensions>() == item && khr::this_nd_item<Dimensions>() == item);
  REQUIRE_IN_KERNEL(khr::this_group<Dimensions>() == item.get_group() &&
                    khr::this_sub_group() == item.get_sub_group());
  REQUIRE_IN_KERNEL(exp::this_id<Dimensions>() == item.get_global_id());
  const khr::work_group<Dimensions> group = item.get_group();
  const khr::sub_group lanes = item.get_sub_group();
  REQUIRE_IN_KERNEL(group.id() == item.get_group().get_group_id() &&
                    group.size() == item.get_local_range().size());
  REQUIRE_IN_KERNEL(khr::get_member_item(group).id() == item.get_local_id());
  REQUIRE_IN_KERNEL(khr::get_member_item(lanes).linear_id() + lanes.linear_id() * lanes.max_size() ==
                    item.get_local_linear_id());
  REQUIRE_IN_KERNEL(khr::leader_of(group) == item.get_group().leader() &&
                    khr::leader_of(khr::get_member_item(group)));
  return 0;
}

template <int Dimensions>
int check_built_ins(const sycl::nd_item<Dimensions>& item) {
  REQUIRE_IN_KERNEL(__spirv_BuiltInWorkDim() == Dimensions);
  for (int axis = 0; axis < 4; ++axis) {
    const auto is = [&](std::size_t value, const auto& expected, std::size_t beyond) {
      return value == (axis < Dimensions ? expected[Dimensions - 1 - axis] : beyond);
    };
    REQUIRE_IN_KERNEL(is(__spirv_BuiltInGlobalSize(axis), item.get_global_range(), 1));
    REQUIRE_IN_KERNEL(is(__spirv_BuiltInGlobalOffset(axis), item.get_offset(), 0));
    REQUIRE_IN_KERNEL(is(__spirv_BuiltInGlobalInvocationId(axis), item.get_global_id(), 0));
    REQUIRE_IN_KERNEL(is(__spirv_BuiltInWorkgroupSize(axis), item.get_local_range(), 1));
    REQUIRE_IN_KERNEL(is(__spirv_BuiltInEnqueuedWorkgroupSize(axis), item.get_local_range(), 1));
    REQUIRE_IN_KERNEL(is(__spirv_BuiltInLocalInvocationId(axis), item.get_local_id(), 0));
    REQUIRE_IN_KERNEL(is(__spirv_BuiltInNumWorkgroups(axis), item.get_group_range(), 1));
    REQUIRE_IN_KERNEL(is(__spirv_BuiltInWorkgroupId(axis), item.get_group().get_group_id(), 0));
  }
  REQUIRE_IN_KERNEL(__spirv_BuiltInLocalInvocationIndex() == item.get_local_linear_id());
  REQUIRE_IN_KERNEL(__spirv_BuiltInGlobalLinearId() == item.get_global_linear_id());
  const sycl::sub_group lanes = item.get_sub_group();
  const std::uint32_t lane = lanes.get_local_linear_id();
  const std::uint32_t width = __spirv_BuiltInSubgroupMaxSize();
  REQUIRE_IN_KERNEL(width == lanes.get_max_local_range()[0] &&
                    __spirv_BuiltInSubgroupLocalInvocationId() == lane);
  REQUIRE_IN_KERNEL(__spirv_BuiltInSubgroupSize() == lanes.get_local_linear_range());
  REQUIRE_IN_KERNEL(__spirv_BuiltInSubgroupId() == lanes.get_group_linear_id());
  REQUIRE_IN_KERNEL(__spirv_BuiltInNumSubgroups() == lanes.get_group_linear_range());
  REQUIRE_IN_KERNEL(__spirv_BuiltInNumEnqueuedSubgroups() == lanes.get_group_linear_range());
  const auto holds = [&](sycl::uint4 mask, auto compare) {
    return (mask[0] | std::uint64_t{mask[1]} << 32) ==
               lanes_where(width, [&](auto l) { return compare(l, lane); }) &&
           (mask[2] | mask[3]) == 0;
  };
  REQUIRE_IN_KERNEL(holds(__spirv_BuiltInSubgroupEqMask(), std::equal_to<>{}));
  REQUIRE_IN_KERNEL(holds(__spirv_BuiltInSubgroupGeMask(), std::greater_equal<>{}));
  REQUIRE_IN_KERNEL(holds(__spirv_BuiltInSubgroupGtMask(), std::greater<>{}));
  REQUIRE_IN_KERNEL(holds(__spirv_BuiltInSubgroupLeMask(), std::less_equal<>{}));
  REQUIRE_IN_KERNEL(holds(__spirv_BuiltInSubgroupLtMask(), std::less<>{}));
  const auto hardware_thread = static_cast<std::uint32_t>(__spirv_BuiltInGlobalHWThreadIDINTEL());
  REQUIRE_IN_KERNEL(hardware_thread / khr::execution_location_range<level::core_slot>() <
                    khr::execution_location_range<level::device_core>());
  REQUIRE_IN_KERNEL(static_cast<std::uint32_t>(__spirv_BuiltInSubDeviceIDINTEL()) <
                    khr::execution_location_range<level::sub_device>());
  return 0;
}

template <int Dimensions>
void check_queries(sycl::nd_range<Dimensions> shape) {
  const auto failed = per_item<int>(shape, [](sycl::nd_item<Dimensions> item, int& line) {
    line = check_free_functions(item);
    sycl::group_barrier(item.get_group());  // The answers must survive a switch of fibers.
    line = std::max({line, check_free_functions(item), check_built_ins(item)}) + 1;
  });
  EXPECT_EQ(failed, std::vector<int>(failed.size(), 1))
      << "any other value is one more than the failing line";
}

TEST(WorkItemQueries, AgreeInEverySpelling) {
  check_queries(sycl::nd_range<1>{200, 100, 7});
  check_queries(sycl::nd_range<2>{{6, 22}, {3, 11}});
  check_queries(sycl::nd_range<3>{{4, 9, 10}, {2, 3, 5}, {1, 2, 3}});
}

TEST(WorkItemQueries, WorkInAPlainRange) {
  const sycl::range<3> shape{3, 70, 5};
  const device_array<int> agreed(shape.size());
  queue().parallel_for(shape, [out = agreed.data()](sycl::item<3> item) {
    out[item.get_linear_id()] =
        exp::this_id<3>() == item.get_id() && exp::this_item<3>().get_range() == item.get_range();
  });
  EXPECT_EQ(agreed.read(), std::vector<int>(shape.size(), 1));
}

template <level Level>
void check_location() {
  using reading = std::array<std::uint32_t, 3>;
  const auto seen = per_item<reading>(sycl::nd_range<1>{on_cuda() ? 1U << 20 : 1U << 13, 128},
                                      [](item1 item, reading& own) {
                                        own[0] = khr::execution_location_id<Level>();
                                        sycl::group_barrier(item.get_group());
                                        own[1] = khr::execution_location_id<Level>();
                                        own[2] = khr::execution_location_range<Level>();
                                      });
  const std::uint32_t range =
      queue().get_device().get_info<khr::info::device::execution_location_range<Level>>();
  for (std::size_t i = 0; i < seen.size(); ++i) {
    ASSERT_TRUE(seen[i][0] < range && seen[i][1] < range && seen[i][2] == range) << i;
    if (Level == level::core_lane) {
      ASSERT_EQ(seen[i][0], i % sub_group_size());
    }
  }
  if (Level == level::core_slot) {
    EXPECT_NE(seen[0][0], seen[127][0]);
  }
}

TEST(Locations, StayBelowTheirRanges) {
  check_location<level::sub_device>();
  check_location<level::device_core>();
  check_location<level::core_slot>();
  check_location<level::core_lane>();
  const sycl::device device = queue().get_device();
  EXPECT_TRUE(device.has(khr::aspect::khr_execution_location_core) &&
              device.has(sycl::aspect::khr_execution_location_lane));
  EXPECT_GE(device.get_info<khr::info::device::execution_location_depth>(), 3U);
}

TEST(Clock, IsReadAfreshInALoop) {
  const auto seen = per_item<int>(one_group(1), [](item1, int& ticks) {
    const std::uint64_t start = exp::clock<exp::clock_scope::device>();
    const std::uint64_t cycles = exp::clock<exp::clock_scope::sub_group>();
    for (int reads = 0; reads < 10'000'000 && ticks == 0; ++reads)
      ticks = exp::clock<exp::clock_scope::device>() > start + 5000;
    ticks += exp::clock<exp::clock_scope::sub_group>() > cycles;
  });
  EXPECT_EQ(seen[0], 2);
}

TEST(PerCore, AccumulatesEveryUpdate) {
  cohort::per_core<std::uint64_t> sums(queue());
  queue().parallel_for(100'000, [view = sums.view()](sycl::id<1> i) { view.accumulator() += i[0]; });
  EXPECT_EQ(sums.combine(), 100'000ULL * 99'999 / 2);
  sums.reset();
  EXPECT_EQ(sums.combine(), 0U);
}

TEST(PerCore, LeasesScratchToOneGroupAtATime) {
  using tally = std::array<unsigned, 40>;
  // With use_root_sync, more groups are resident than there are slots, on the CPU too.
  const unsigned groups = resident_groups(400);
  cohort::per_core<tally> scratch(queue());
  queue().parallel_for(sycl::nd_range<1>{groups * 40, 40}, exp::properties{exp::use_root_sync},
                       [view = scratch.view()](item1 item) {
                         const auto own = view.lease(item.get_group());
                         const std::size_t i = item.get_local_id(0);
                         const unsigned before = (*own)[(i + 1) % 40];
                         sycl::group_barrier(item.get_group());
                         (*own)[i] = before + 1;
                       });
  unsigned total = 0;
  for (const tally& slot : scratch.values()) total += slot[39];
  EXPECT_EQ(total, groups);
}

}  // namespace
}  // namespace test
