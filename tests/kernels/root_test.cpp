// The root group: its barrier, its limit, its collectives, and the ways in which it must not hang.
#include <array>
#include <cohort/root.hpp>
#include <numeric>

#include "kernels/per_item.hpp"

namespace test {
namespace {

using item1 = sycl::nd_item<1>;
namespace queries = exp::info::kernel_queue_specific;
constexpr exp::properties root_sync{exp::use_root_sync};

/// The sub-group size has no bearing on a launch at the CPU's limit, and such a launch takes a second.
bool runs_at_the_limit() { return sub_group_size() == 32; }

/// Work-item i writes slot i and reads slot N-1-i, `rounds` times, and counts what it did not see.
struct mirror {
  unsigned* slots;
  unsigned* missed;
  unsigned rounds;

  void operator()(item1 item) const {
    const auto root = item.ext_oneapi_get_root_group();
    const auto own = static_cast<unsigned>(root.get_local_linear_id());
    const auto size = static_cast<unsigned>(root.get_local_linear_range());
    for (unsigned round = 0; round < rounds; ++round) {
      unsigned* const bank = slots + round % 2 * size;
      bank[own] = own + round + 1;
      sycl::group_barrier(root);
      if (own + bank[size - 1 - own] == size + round) continue;
      ++sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device>(*missed);
    }
  }
  auto get(exp::properties_tag) const { return root_sync; }
};

std::size_t limit_for(std::size_t items, std::size_t local_bytes = 0) {
  return exp::get_kernel_info<mirror, exp::info::kernel::max_num_work_groups_sync>(queue(), items, root_sync,
                                                                                   local_bytes);
}

unsigned missed_writes(std::size_t groups, std::size_t items, unsigned rounds, std::size_t local_bytes = 0) {
  const device_array<unsigned> slots(2 * groups * items);
  const device_array<unsigned> missed(1);
  queue().submit([&](sycl::handler& h) {
    const sycl::local_accessor<std::byte> taken(local_bytes, h);
    h.parallel_for(sycl::nd_range<1>{groups * items, items}, mirror{slots.data(), missed.data(), rounds});
  });
  EXPECT_EQ(slots.read()[(rounds - 1) % 2 * groups * items], rounds);
  return missed.read()[0];
}

TEST(RootBarrier, PublishesEveryWrite) {
  for (const std::size_t groups : {1UL, 2UL, 37UL, 700UL})
    EXPECT_EQ(missed_writes(resident_groups(groups), 700 / groups + 3, 5), 0U);
}

TEST(RootBarrier, LosesNoWriteInALongRunAtTheLimit) {
  if (!runs_at_the_limit()) GTEST_SKIP() << "it runs at sub-group size 32";
  EXPECT_GE(limit_for(256), resident_groups(256));
  EXPECT_EQ(missed_writes(limit_for(256), 256, on_cuda() ? 100'000 : 2), 0U);
  EXPECT_EQ(missed_writes(limit_for(1), 1, 1), 0U);
}

TEST(RootLimit, FallsWithLocalMemoryAndIsExact) {
  const std::size_t cores = queue().get_device().get_info<sycl::info::device::max_compute_units>();
  const std::size_t local_bytes = queue().get_device().get_info<sycl::info::device::local_mem_size>();
  std::size_t before = limit_for(256);
  for (const std::size_t kib : {16UL, 32UL, 64UL, 128UL}) {
    if (kib * 1024 > local_bytes - 1024) break;
    const std::size_t limit = limit_for(256, kib * 1024);
    // It stays only while something else, such as registers, allows no more groups than fit in memory.
    const bool all_still_fit = on_cuda() && before / cores * kib * 1024 <= local_bytes;
    EXPECT_TRUE(all_still_fit || on_opencl() ? limit == before : limit < before)
        << limit << " at " << kib << " KiB";
    before = limit;
    if (on_cuda() || (runs_at_the_limit() && kib == 128)) {
      EXPECT_EQ(missed_writes(limit, 256, 1, kib * 1024), 0U);
    }
    expect_error(sycl::errc::nd_range, {std::to_string(limit + 1), "at most " + std::to_string(limit)},
                 [&] { missed_writes(limit + 1, 256, 1, kib * 1024); });
  }
}

TEST(RootLimit, HasThreeSpellingsThatWorkBeforeAnyLaunch) {
  const auto kernel = sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue().get_context())
                          .get_kernel<class named>();
  const std::size_t limit =
      kernel.ext_oneapi_get_info<queries::max_num_work_groups>(queue(), sycl::range{2, 16}, 0);
  EXPECT_EQ(
      (exp::get_kernel_info<named, exp::info::kernel::max_num_work_groups_sync>(queue(), 32, root_sync, 0)),
      limit);
  const std::size_t for_any_size = kernel.ext_oneapi_get_info<queries::max_num_work_group_sync>(queue());
  EXPECT_TRUE(for_any_size >= 1 && for_any_size <= limit);
  const device_array<int> count(1);
  exp::nd_launch<named>(queue(),
                        exp::launch_config{sycl::nd_range<1>{32 * resident_groups(3), 32}, root_sync},
                        [out = count.data()](item1) {
                          const auto root = exp::this_kernel::get_root_group<1>();
                          if (const int all = sycl::reduce_over_group(root, 1, sycl::plus<>{}); root.leader())
                            *out = all;
                        });
  EXPECT_EQ(count.read()[0], 32 * resident_groups(3));
}

TEST(RootGroup, KnowsItsPlaceInTwoDimensions) {
  using numbers = std::array<std::size_t, 7>;
  using enum exp::execution_scope;
  const auto seen = per_item<numbers>(sycl::nd_range<2>{{6, 20}, {3, 5}}, [](sycl::nd_item<2>, numbers& own) {
    const auto root = exp::this_work_item::get_root_group<2>();
    own = {root.leader(),
           root.get_local_linear_id(),
           root.get_local_linear_range() * root.get_group_range().size(),
           root.get_linear_id<work_group>(),
           root.get_linear_range<sub_group>(),
           root.get_linear_id<sub_group>(),
           get_child_group(root).get_local_linear_id()};
  });
  const std::size_t sub_groups = (15 + sub_group_size() - 1) / sub_group_size();
  for (std::size_t i = 0; i < seen.size(); ++i) {
    const std::size_t group = i / 20 / 3 * 4 + i % 20 / 5;
    const std::size_t local = i / 20 % 3 * 5 + i % 5;
    ASSERT_EQ(seen[i], (numbers{i == 0, i, 120, group, 8 * sub_groups,
                                group * sub_groups + local / sub_group_size(), local}));
  }
}

TEST(RootCollectives, KeepOrderAndGoOnWithoutReturnedItems) {
  struct results {
    affine total, inclusive, exclusive, picked;
    bool any, all;
  };
  for (const auto& [groups, items] : {std::pair{1U, 5U}, {9U, 70U}, {100U, 6U}}) {
    for (const bool some_return : {false, true}) {
      if (some_return && is_checked()) continue;
      const auto returns = [some_return, n = items](std::uint32_t i) {
        return some_return && i % n % 3 == 0;
      };
      const auto body = [returns](item1 item, results& own) {
        const auto i = static_cast<std::uint32_t>(item.get_global_id(0));
        if (returns(i)) return;
        const auto root = item.ext_oneapi_get_root_group();
        own = {sycl::reduce_over_group(root, affine_from(i), compose{}),
               sycl::inclusive_scan_over_group(root, affine_from(i), compose{}),
               sycl::exclusive_scan_over_group(root, affine_from(i), affine{1, 0}, compose{}),
               sycl::group_broadcast(root, affine_from(i), 4),
               sycl::any_of_group(root, i == 4),
               sycl::all_of_group(root, i != 4)};
      };
      const auto seen =
          per_item<results>(sycl::nd_range<1>{resident_groups(groups) * items, items}, body, root_sync);
      affine running{1, 0};
      for (std::uint32_t i = 0; i < seen.size(); ++i) {
        if (returns(i)) continue;
        ASSERT_EQ(seen[i].exclusive, running) << i;
        ASSERT_EQ(seen[i].inclusive, running = compose{}(running, affine_from(i))) << i;
        ASSERT_TRUE(seen[i].total == seen[1].total && seen[i].picked == affine_from(4) && seen[i].any &&
                    !seen[i].all);
      }
      EXPECT_EQ(seen[1].total, running);
    }
  }
}

TEST(RootCollectives, GiveTheSameBitsEveryTime) {
  if (on_opencl()) GTEST_SKIP() << keeps_one_group;
  const auto body = [](item1 item, float& own) {
    own = sycl::reduce_over_group(item.ext_oneapi_get_root_group(),
                                  1.F / static_cast<float>(item.get_global_id(0) + 1), sycl::plus<>{});
  };
  const sycl::nd_range<1> shape{3000, 50};
  const float first = per_item<float>(shape, body, root_sync)[0];
  EXPECT_NEAR(first, 8.58375, 1e-4);
  for (int run = 0; run < 4; ++run)
    ASSERT_EQ(per_item<float>(shape, body, root_sync), std::vector<float>(3000, first));
}

template <bool SomeReturn>
class repeated_reductions;

/// Reductions and barriers in turn. Those that return do so at different rounds, and only in every third
/// group.
template <bool SomeReturn>
void check_repeated_reductions(std::uint32_t wanted_groups, std::uint32_t items) {
  using name = repeated_reductions<SomeReturn>;
  // At -O0 a GPU has the registers for fewer.
  const auto groups = static_cast<std::uint32_t>(std::min<std::size_t>(
      wanted_groups, exp::get_kernel_info<name, queries::max_num_work_groups>(queue(), items)));
  struct results {
    affine map;
    float sum;
  };
  const auto leaves = [items](std::uint32_t i, std::uint32_t round) {
    return SomeReturn && i / items % 3 == 0 && i % items != 2 && (i % items + i / items) / 16 % 4 == round;
  };
  const auto term = [](std::uint32_t i) { return 1.F / static_cast<float>(i % 1000 + 1); };
  const std::uint32_t rounds = 2 + groups % 2;
  const auto body = [=](item1 item, results& own) {
    const auto root = item.ext_oneapi_get_root_group();
    const auto i = static_cast<std::uint32_t>(item.get_global_id(0));
    results all{};
    for (std::uint32_t round = 0; round < rounds; ++round) {
      if (leaves(i, round)) return;
      all.map = sycl::reduce_over_group(root, affine_from(i + all.map.shift), compose{});
      sycl::group_barrier(root);
      all.sum = sycl::reduce_over_group(root, term(i), sycl::plus<>{});
    }
    own = all;
  };
  const sycl::nd_range<1> shape{groups * items, items};
  const auto seen = per_item<results, name>(shape, body, root_sync);
  std::vector<std::uint32_t> left(seen.size());
  std::iota(left.begin(), left.end(), 0U);
  affine map{};
  for (std::uint32_t round = 0; round < rounds; ++round) {
    std::erase_if(left, [&](std::uint32_t i) { return leaves(i, round); });
    const std::uint32_t salt = std::exchange(map, {1, 0}).shift;
    for (const std::uint32_t i : left) map = compose{}(map, affine_from(i + salt));
  }
  double sum = 0;
  for (const std::uint32_t i : left) sum += term(i);
  const float first = per_item<results, name>(shape, body, root_sync)[left[0]].sum;
  EXPECT_NEAR(first, sum, 1e-4 * sum);
  for (const std::uint32_t i : left)
    ASSERT_TRUE(seen[i].map == map && seen[i].sum == first) << i << " of " << groups << " x " << items;
}

TEST(RootCollectives, GiveEveryGroupTheSameBitsAtEverySize) {
  for (const auto& [groups, items] : {std::pair{1U, 32U},
                                      {3U, 288U},
                                      {33U, 40U},
                                      {21U, 5U},
                                      {289U, 64U},
                                      {800U, 32U},
                                      {801U, 32U},
                                      {1000U, 7U},
                                      {1301U, 70U}}) {
    if (!on_cuda() && groups * items > 2000) continue;  // The larger ones differ only on a GPU.
    check_repeated_reductions<false>(groups, items);
    if (!is_checked()) check_repeated_reductions<true>(groups, items);
  }
}

TEST(SplitBarrier, LetsAGroupWorkBeforeOthersArrive) {
  if (on_opencl()) GTEST_SKIP() << keeps_one_group;
  const device_array<int> shared(1 + 80);
  const auto body = [at = shared.data()](item1 item, int& own) {
    const auto root = item.ext_oneapi_get_root_group();
    const sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> first_has_arrived(
        at[0]);
    const std::size_t i = item.get_global_id(0);
    while (item.get_group(0) == 1 && first_has_arrived.load() == 0) {
    }
    at[1 + i] = static_cast<int>(i);
    const cohort::arrival ticket = cohort::arrive(root);
    if (i == 0) first_has_arrived = 1;
    cohort::wait(root, ticket);
    own = at[80 - i] + static_cast<int>(i);
  };
  EXPECT_EQ(per_item<int>(sycl::nd_range<1>{80, 40}, body, root_sync), std::vector<int>(80, 79));
}

class resident;

TEST(ResidentLaunch, TakesAsManyGroupsAsFitOrAreWanted) {
  const device_array<std::size_t> groups(1);
  const auto launch = [&](std::size_t most) {
    cohort::launch_resident<resident>(queue(), {128, most}, [out = groups.data()](item1 item) {
      sycl::group_barrier(item.ext_oneapi_get_root_group());
      if (item.get_global_id(0) == 0) *out = item.get_group_range(0);
    });
    return groups.read()[0];
  };
  EXPECT_EQ(launch(300), resident_groups(3));
  if (!runs_at_the_limit()) return;
  EXPECT_EQ(launch(SIZE_MAX), (exp::get_kernel_info<resident, queries::max_num_work_groups>(queue(), 128)));
}

TEST(RootBarrier, IsReportedWithoutUseRootSync) {
  expect_error(sycl::errc::invalid, {"use_root_sync"}, [] {
    per_item<int>(sycl::nd_range<1>{1 << 20, 64},
                  [](item1 item, int&) { sycl::group_barrier(item.ext_oneapi_get_root_group()); });
  });
  EXPECT_EQ(missed_writes(resident_groups(3), 8, 2), 0U);
}

TEST(RootBarrier, NamesTheGroupThatLeft) {
  if (on_opencl()) GTEST_SKIP() << keeps_one_group;
  const auto body = [](item1 item, int&) {
    sycl::group_barrier(item.ext_oneapi_get_root_group());
    if (item.get_group(0) != 1) sycl::group_barrier(item.ext_oneapi_get_root_group());
  };
  for (const std::size_t groups : {2UL, 700UL}) {
    expect_error(sycl::errc::kernel, {"work-group 1 returned", "number 2"},
                 [&] { per_item<int>(sycl::nd_range<1>{groups * 8, 8}, body, root_sync); });
  }
  EXPECT_EQ(missed_writes(resident_groups(3), 8, 2), 0U);
}

TEST(RootCollectives, NameTheGroupThatLeft) {
  if (on_opencl()) GTEST_SKIP() << keeps_one_group;
  for (const std::size_t groups : {3UL, on_cuda() ? 900UL : 5UL}) {
    // Whole groups differ here, so a GPU's compiler still proves that all of a group come.
    const auto body = [](item1 item, float& own) {
      for (std::size_t round = 0; round < (item.get_group(0) == 1 ? 1 : item.get_local_range(0)); ++round) {
        sycl::group_barrier(item.ext_oneapi_get_root_group());
        own = sycl::reduce_over_group(item.ext_oneapi_get_root_group(), own, sycl::plus<>{});
      }
    };
    expect_error(sycl::errc::kernel, {"work-group 1 returned", "number 3"},
                 [&] { per_item<float>(sycl::nd_range<1>{groups * 64, 64}, body, root_sync); });
  }
}

TEST(RootBarrier, ServesTwoQueuesAtOnce) {
  if (on_opencl()) GTEST_SKIP() << keeps_one_group;
  sycl::queue other(queue().get_device(), rethrow_first);
  for (const std::size_t groups : {std::size_t{6}, on_cuda() ? limit_for(64) : 11}) {
    const device_array<unsigned> slots(4 * groups * 64);
    const device_array<unsigned> missed(2);
    const sycl::nd_range<1> shape{groups * 64, 64};
    queue().parallel_for(shape, mirror{slots.data(), missed.data(), 200});
    other.parallel_for(shape, mirror{slots.data() + 2 * groups * 64, missed.data() + 1, 301});
    other.wait_and_throw();
    EXPECT_EQ(missed.read(), std::vector<unsigned>(2, 0));
  }
}

}  // namespace
}  // namespace test
