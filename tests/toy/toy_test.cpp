// Kernels on the toy, against serial references. The toy overrides nothing, so these are the portable forms.
#include <array>
#include <cmath>
#include <cohort/warp.hpp>
#include <numeric>

#include "support/device.hpp"

namespace {

namespace exp = test::exp;
namespace warp = cohort::warp;
using test::device_array;
using test::queue;
using item = sycl::nd_item<1>;
using ids = std::vector<std::uint32_t>;

constexpr std::uint32_t width = 8;
constexpr std::uint32_t group_size = 2 * width + 5;  // So the last sub-group is short.
constexpr std::uint32_t work_items = 2 * group_size;

/// The map x -> scale * x + shift. Composing them is associative, but not commutative.
struct affine {
  std::uint32_t scale;
  std::uint32_t shift;
  bool operator==(const affine&) const = default;
};
constexpr auto compose = [](affine f, affine g) {
  return affine{f.scale * g.scale, f.shift * g.scale + g.shift};
};
constexpr affine initial{5, 7};
affine map_of(std::uint32_t id) { return {2 * id + 3, id * id + 1}; }

std::uint32_t lane_of(std::uint32_t id) { return id % group_size % width; }
std::uint32_t work_group_of(std::uint32_t id) { return id / group_size; }
/// Its first work-item names a sub-group.
std::uint32_t sub_group_of(std::uint32_t id) { return id - lane_of(id); }

bool nobody(std::uint32_t) { return false; }
bool every_third(std::uint32_t id) { return id % 3 == 0; }
bool in_short_sub_group(std::uint32_t id) { return id % group_size >= 2 * width; }

/// Those that have not returned, and that have the key of `id`.
template <class Key>
ids members_with(std::uint32_t id, const Key& key, bool (*returns)(std::uint32_t) = nobody) {
  ids members;
  for (std::uint32_t other = 0; other < work_items; ++other) {
    if (key(other) == key(id) && !returns(other)) members.push_back(other);
  }
  return members;
}

/// Expects `kernel(item, id)` to give `reference(id)`, in all work-items but those that return first.
template <class Kernel, class Reference>
void expect_each(Kernel kernel, const Reference& reference, bool (*returns)(std::uint32_t) = nobody) {
  const device_array<decltype(reference(0U))> results(work_items);
  queue().parallel_for(sycl::nd_range<1>{work_items, group_size}, [=, out = results.data()](item it) {
    const auto id = static_cast<std::uint32_t>(it.get_global_id(0));
    if (!returns(id)) out[id] = kernel(it, id);
  });
  const auto found = results.read();
  for (std::uint32_t id = 0; id < work_items; ++id) {
    if (returns(id)) continue;
    EXPECT_EQ(found[id], reference(id)) << "in work-item " << id;
  }
}

/// The reduction and both scans over `group_of(item, id)`, whose members share a key.
template <class GroupOf, class Key>
void expect_folds(GroupOf group_of, const Key& key, bool (*returns)(std::uint32_t) = nobody) {
  const auto kernel = [=](item it, std::uint32_t id) {
    const auto group = group_of(it, id);
    return std::array{sycl::reduce_over_group(group, map_of(id), initial, compose),
                      sycl::inclusive_scan_over_group(group, map_of(id), compose, initial),
                      sycl::exclusive_scan_over_group(group, map_of(id), initial, compose)};
  };
  const auto reference = [&](std::uint32_t id) {
    affine total = initial;
    affine before = initial;
    for (const std::uint32_t member : members_with(id, key, returns)) {
      if (member == id) before = total;
      total = compose(total, map_of(member));
    }
    return std::array{total, compose(before, map_of(id)), before};
  };
  expect_each(kernel, reference, returns);
}

template <class Predicate>
std::uint64_t mask_of(const ids& members, const Predicate& is_set) {
  std::uint64_t mask = 0;
  for (const std::uint32_t member : members) mask |= std::uint64_t{is_set(member)} << lane_of(member);
  return mask;
}

TEST(Device, IsChosenByName) {
  const sycl::device device = queue().get_device();
  EXPECT_EQ(device.get_info<sycl::info::device::name>(), "Toy");
  EXPECT_EQ(device.get_platform().get_info<sycl::info::platform::name>(), "Cohort toy");
  EXPECT_EQ(test::sub_group_size(), width);
}

TEST(Launch, VisitsEachIndexOfAPlainRangeOnce) {
  // More than one work-group holds, so the last is short.
  const sycl::range<3> extent{31, 5, 7};
  const device_array<std::size_t> seen(extent.size() + 1);
  queue().parallel_for(extent, [out = seen.data()](sycl::id<3> at) {
    const std::size_t linear = (at[0] * 5 + at[1]) * 7 + at[2];
    out[linear] += linear + 1;
  });
  std::vector<std::size_t> expected(extent.size() + 1);
  std::iota(expected.begin(), expected.end() - 1, 1);
  EXPECT_EQ(seen.read(), expected);
}

TEST(Launch, GivesEachSubGroupASlot) {
  using level = sycl::khr::execution_locations;
  expect_each(
      [](item, std::uint32_t) {
        return std::array{sycl::khr::execution_location_id<level::core_slot>(),
                          sycl::khr::execution_location_id<level::core_lane>()};
      },
      [](std::uint32_t id) { return std::array{id % group_size / width, lane_of(id)}; });
}

TEST(SubGroup, BallotLeavesOutReturnedAndMissingLanes) {
  const auto vote = [](std::uint32_t id) { return id % 4 != 1; };
  for (const auto returns : {nobody, every_third}) {
    expect_each(
        [=](item it, std::uint32_t id) {
          std::uint64_t bits = 0;
          test::oneapi::group_ballot(it.get_sub_group(), vote(id)).extract_bits(bits);
          return bits;
        },
        [=](std::uint32_t id) { return mask_of(members_with(id, sub_group_of, returns), vote); }, returns);
  }
}

TEST(SubGroup, ShufflesStayInTheirSegments) {
  // Every work-item offers its lane, and a lane that is not there would give any value.
  expect_each(
      [](item, std::uint32_t id) {
        const std::uint32_t lane = lane_of(id);
        return std::array{warp::shfl_sync(warp::full_mask, lane, 6, 4),
                          warp::shfl_up_sync(warp::full_mask, lane, 1, 4),
                          warp::shfl_down_sync(warp::full_mask, lane, 2, 4),
                          warp::shfl_xor_sync(warp::full_mask, lane, 5, 4)};
      },
      [](std::uint32_t id) {
        constexpr std::array<std::uint32_t, 4> sources[width] = {{2, 0, 2, 0}, {2, 0, 3, 1}, {2, 1, 2, 2},
                                                                 {2, 2, 3, 3}, {6, 4, 6, 1}, {6, 4, 7, 0},
                                                                 {6, 5, 6, 3}, {6, 6, 7, 2}};
        return sources[lane_of(id)];
      },
      in_short_sub_group);
}

TEST(SubGroup, SelectsFromAnyLane) {
  expect_each(
      [](item it, std::uint32_t id) {
        const sycl::sub_group group = it.get_sub_group();
        return sycl::select_from_group(group, map_of(id), id * 3 % group.get_local_linear_range());
      },
      [](std::uint32_t id) {
        const ids members = members_with(id, sub_group_of);
        return map_of(members[id * 3 % members.size()]);
      });
}

TEST(SubGroup, FoldsInRankOrder) {
  for (const auto returns : {nobody, every_third})
    expect_folds([](item it, std::uint32_t) { return it.get_sub_group(); }, sub_group_of, returns);
}

TEST(SubGroup, SparseFragmentsFoldApart) {
  expect_folds(
      [](item it, std::uint32_t id) { return exp::binary_partition(it.get_sub_group(), id % 3 == 1); },
      [](std::uint32_t id) { return std::pair(sub_group_of(id), id % 3 == 1); });
}

TEST(SubGroup, ChunksFoldApart) {
  // A chunk must be whole.
  expect_folds([](item it, std::uint32_t) { return exp::chunked_partition<4>(it.get_sub_group()); },
               [](std::uint32_t id) { return id - lane_of(id) % 4; }, in_short_sub_group);
}

TEST(SubGroup, MatchesEqualKeys) {
  expect_each(
      [](item, std::uint32_t id) { return std::uint64_t{warp::match_any_sync(warp::full_mask, id % 3)}; },
      [](std::uint32_t id) {
        return mask_of(members_with(id, sub_group_of),
                       [&](std::uint32_t other) { return other % 3 == id % 3; });
      });
}

TEST(WorkGroup, FoldsInRankOrder) {
  for (const auto returns : {nobody, every_third})
    expect_folds([](item it, std::uint32_t) { return it.get_group(); }, work_group_of, returns);
}

TEST(WorkGroup, Broadcasts) {
  expect_each([](item it, std::uint32_t id) { return sycl::group_broadcast(it.get_group(), map_of(id), 17); },
              [](std::uint32_t id) { return map_of(members_with(id, work_group_of)[17]); });
}

TEST(WorkGroup, Votes) {
  expect_each([](item it, std::uint32_t id) { return int{sycl::any_of_group(it.get_group(), id == 30)}; },
              [](std::uint32_t id) { return int{work_group_of(id) == work_group_of(30)}; });
}

TEST(Memory, LocalMemoryTransposesTilesOfABuffer) {
  constexpr std::size_t tile = 4;
  const sycl::range<2> extent{2 * tile, 3 * tile};
  std::vector<std::size_t> values(extent.size());
  std::iota(values.begin(), values.end(), 0);
  {
    sycl::buffer buffer(values.data(), extent);
    queue().submit([&](sycl::handler& handler) {
      const sycl::accessor matrix(buffer, handler);
      const sycl::local_accessor<std::size_t, 2> shared({tile, tile}, handler);
      handler.parallel_for(sycl::nd_range<2>{extent, {tile, tile}}, [=](sycl::nd_item<2> it) {
        shared[it.get_local_id()] = matrix[it.get_global_id()];
        sycl::group_barrier(it.get_group());
        matrix[it.get_global_id()] = shared[it.get_local_id(1)][it.get_local_id(0)];
      });
    });
  }
  for (std::size_t y = 0; y < extent[0]; ++y) {
    for (std::size_t x = 0; x < extent[1]; ++x)
      EXPECT_EQ(values[y * extent[1] + x], (y - y % tile + x % tile) * extent[1] + x - x % tile + y % tile);
  }
}

template <class T>
using atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

TEST(Memory, AtomicsLoseNoUpdate) {
  constexpr int count = 300;
  const device_array<int> integers(2);
  const device_array<float> real(1);
  queue().parallel_for(count, [words = integers.data(), sum = real.data()](sycl::id<1> at) {
    const auto id = static_cast<int>(at[0]);
    atomic<int>(words[0]).fetch_add(id);
    atomic<int>(words[1]).fetch_min((id - 100) * (id - 100) - 9);
    atomic<float>(*sum).fetch_add(0.25F);
  });
  EXPECT_EQ(integers.read(), (std::vector{count * (count - 1) / 2, -9}));
  EXPECT_EQ(real.read().front(), count * 0.25F);
}

TEST(Memory, AWorkItemThatSpinsLetsTheOthersRun) {
  const device_array<std::uint32_t> turns(work_items / group_size, group_size);
  expect_each(
      [turns = turns.data()](item, std::uint32_t id) {
        const atomic<std::uint32_t> turn(turns[work_group_of(id)]);
        while (turn.load() != id % group_size + 1) continue;
        return turn.fetch_sub(1);
      },
      [](std::uint32_t id) { return id % group_size + 1; });
}

TEST(Values, HalfRoundsToEven) {
  // From 2048 up, a half has only even numbers.
  expect_each([](item, std::uint32_t id) { return float{sycl::half(2048) + sycl::half(id)}; },
              [](std::uint32_t id) { return 2048 + 2 * std::nearbyint(static_cast<float>(id) / 2); });
}

TEST(Refusal, OfARootGroupLaunch) {
  test::expect_error(sycl::errc::feature_not_supported, {"Toy", "root"}, [] {
    queue().parallel_for(sycl::nd_range<1>{width, width}, exp::properties{exp::use_root_sync}, [](item) {});
  });
}

TEST(Refusal, InAKernelStopsItAndNotTheDevice) {
  const device_array<int> passed(1);
  queue().parallel_for(sycl::nd_range<1>{work_items, group_size}, [out = passed.data()](item it) {
    if (it.get_global_id(0) == 3) cohort::target::refuse("planted");
    sycl::group_barrier(it.get_group());
    atomic<int>(*out).fetch_add(1);
  });
  test::expect_error(sycl::errc::kernel, {"planted"}, [] { queue().wait_and_throw(); });
  EXPECT_EQ(passed.read().front(), 0);
}

TEST(OnTheCpu, AToyKernelIsRefused) {
  ASSERT_TRUE(queue().get_device().is_cpu()) << "this one is for COHORT_DEVICE=cpu";
  test::expect_error(sycl::errc::kernel_not_supported, {"without code for the host"},
                     [] { queue().single_task([] {}); });
}

}  // namespace
