// A neighbour's local memory, and which launches in clusters are refused.
#include <cohort/root.hpp>

#include "clusters/cluster.hpp"

namespace test {
namespace {

template <sycl::memory_order Order = sycl::memory_order::relaxed>
using cluster_atomic = sycl::atomic_ref<std::uint32_t, Order, cuda::memory_scope_cluster_group>;

TEST_F(Clusters, ANeighboursAccessorIsRead) {
  const auto found =
      with_tile({24 * 50, 50}, in_clusters_of(4), 50, [](auto item, std::uint32_t* tile, std::uint32_t& own) {
        const auto cluster = item.ext_codeplay_cuda_get_cluster_group();
        const std::size_t next = (cluster.get_group_linear_id() + 1) % 4;
        tile[item.get_local_id(0)] = global_id(item);
        sycl::group_barrier(cluster);
        const std::uint32_t* const theirs =
            cluster.map_cluster_local_pointer(tile + item.get_local_id(0), next);
        own = cluster.get_linear_cluster_group_id_for_local_pointer(theirs) == next ? *theirs : 0;
        sycl::group_barrier(cluster);
      });
  EXPECT_EQ(found, table_of(1200, [](std::uint32_t i) { return i / 200 * 200 + (i + 50) % 200; }));
}

TEST_F(Clusters, AtomicsWorkOnANeighboursVariable) {
  const auto body = [](sycl::nd_item<1> item, std::uint32_t& own) {
    const auto cluster = item.ext_codeplay_cuda_get_cluster_group();
    std::uint32_t* const count = oneapi::group_local_memory<std::uint32_t>(item.get_group()).get();
    sycl::group_barrier(cluster);
    cluster_atomic<>(*cluster.map_cluster_local_pointer(count, global_id(item) % 3)) +=
        global_id(item) % 3 + 1;
    sycl::group_barrier(cluster);
    own = *count;
  };
  EXPECT_EQ(per_item<std::uint32_t>(sycl::nd_range<1>{6 * 64, 64}, body, in_clusters_of(3)),
            table_of(6 * 64, [](std::uint32_t i) { return 64 * (i / 64 % 3 + 1); }));
}

TEST_F(Clusters, AWorkGroupMaySpinOnALaterNeighbour) {
  const auto found =
      with_tile({8 * 32, 32}, in_clusters_of(4), 2, [](auto item, std::uint32_t* tile, std::uint32_t& own) {
        const auto cluster = item.ext_codeplay_cuda_get_cluster_group();
        const std::size_t rank = cluster.get_group_linear_id();
        if (item.get_group().leader()) tile[0] = tile[1] = 0;
        sycl::group_barrier(cluster);
        if (item.get_group().leader()) {
          while (rank != 3 && cluster_atomic<sycl::memory_order::acq_rel>(tile[0]).load() == 0) {
          }
          if (rank != 0) {
            std::uint32_t* const earlier = cluster.map_cluster_local_pointer(tile, rank - 1);
            earlier[1] = tile[1] + 10;
            cluster_atomic<sycl::memory_order::acq_rel>(earlier[0]).store(1);
          }
        }
        sycl::group_barrier(cluster);
        own = tile[1];
      });
  EXPECT_EQ(found, table_of(256, [](std::uint32_t i) { return 30 - i / 32 % 4 * 10; }));
}

TEST_F(Clusters, GoWithRootSync) {
  const auto body = [](sycl::nd_item<1> item, std::uint32_t& own) {
    const std::uint32_t size =
        sycl::reduce_over_group(item.ext_codeplay_cuda_get_cluster_group(), 1U, sycl::plus<>());
    own = sycl::reduce_over_group(item.ext_oneapi_get_root_group(), size, sycl::plus<>());
  };
  EXPECT_EQ(per_item<std::uint32_t>(sycl::nd_range<1>{320, 32}, body,
                                    exp::properties{exp::use_root_sync, cuda::cluster_size({2})}),
            std::vector<std::uint32_t>(320, 64 * 320));
}

TEST_F(Clusters, GoWithReductions) {
  const std::size_t size = on_cuda() ? 1 << 22 : 1 << 10;
  const device_array<std::size_t> sum(1);
  queue().parallel_for(sycl::nd_range<1>{size, 64}, in_clusters_of(8),
                       sycl::reduction(sum.data(), sycl::plus<>()), [](sycl::nd_item<1> item, auto& own) {
                         own += item.ext_codeplay_cuda_get_cluster_group().get_group_linear_id();
                       });
  EXPECT_EQ(sum.read()[0], size / 8 * 28);
}

TEST_F(Clusters, SpanTheGridsOfALargeLaunch) {
  if (!on_cuda()) GTEST_SKIP() << "only a GPU cuts a launch into grids";
  const auto body = [](sycl::nd_item<2> item, std::uint32_t& own) {
    own = sycl::group_broadcast(item.ext_codeplay_cuda_get_cluster_group(),
                                static_cast<std::uint32_t>(item.get_group(0)));
  };
  EXPECT_EQ(per_item<std::uint32_t>(sycl::nd_range<2>{{70'000, 1}, {1, 1}}, body,
                                    in_clusters_of(sycl::range<2>{4, 1})),
            table_of(70'000, [](std::uint32_t i) { return i / 4 * 4; }));
}

TEST_F(Clusters, TheCpuRefusesABadMapping) {
  if (!on_cpu() || is_checked()) GTEST_SKIP() << "a GPU faults, and a report fails a checked run";
  for (const bool is_local : {true, false}) {
    expect_error(
        sycl::errc::kernel,
        {"no-such-neighbour", is_local ? "work-group 2 of a cluster of 2" : "not in the local"}, [&] {
          with_tile({64, 32}, in_clusters_of(2), 1, [=](auto item, std::uint32_t* tile, std::uint32_t& own) {
            own = *item.ext_codeplay_cuda_get_cluster_group().map_cluster_local_pointer(
                is_local ? tile : &own, is_local ? 2 : 1);
          });
        });
  }
}

class marks_itself;

/// Nothing may run if it throws.
void launch_marking(sycl::nd_range<1> shape, std::size_t cluster, std::uint32_t* mark) {
  exp::nd_launch<marks_itself>(queue(), exp::launch_config{shape, in_clusters_of(cluster)},
                               [=](sycl::nd_item<1> item) {
                                 if (global_id(item) == 0) *mark = 1;
                               });
}

TEST_F(Clusters, BadSizesAreRefused) {
  const device_array<std::uint32_t> mark(1);
  const std::size_t most =
      oneapi::get_kernel_info<marks_itself, cuda::info::kernel::max_cluster_group_size>(queue(), 32);
  ASSERT_GE(most, 8U);
  expect_error(sycl::errc::nd_range, {"does not divide", "up to 12"},
               [&] { launch_marking({320, 32}, 4, mark.data()); });
  expect_error(sycl::errc::nd_range, {"too large", std::to_string(most)},
               [&] { launch_marking({32 * (most + 1), 32}, most + 1, mark.data()); });
  expect_error(sycl::errc::nd_range, {"too large"}, [&] { launch_marking({32, 32}, SIZE_MAX, mark.data()); });
  expect_error(sycl::errc::nd_range, {"empty"}, [&] { launch_marking({32, 32}, 0, mark.data()); });
  expect_error(sycl::errc::nd_range, {"nd_range"},
               [] { queue().parallel_for(sycl::range<1>{64}, in_clusters_of(2), [](sycl::id<1>) {}); });
  expect_error(sycl::errc::nd_range, {"2 dimensions"}, [] {
    queue().parallel_for(sycl::nd_range<1>{64, 32}, exp::properties{cuda::cluster_size({1, 2})},
                         [](sycl::nd_item<1>) {});
  });
  EXPECT_EQ(mark.read()[0], 0U);
  launch_marking({32 * most, 32}, most, mark.data());
  EXPECT_EQ(mark.read()[0], 1U);
}

TEST(NoClusters, AClusterSizeIsRefused) {
  if (has_clusters()) GTEST_SKIP() << "the device has clusters";
  const device_array<std::uint32_t> mark(1);
  EXPECT_EQ(queue().get_device().get_info<cuda::info::device::max_cluster_group_size>(), 0U);
  expect_error(sycl::errc::feature_not_supported, {"has no clusters"},
               [&] { launch_marking({64, 32}, 2, mark.data()); });
  EXPECT_EQ(mark.read()[0], 0U);
}

}  // namespace
}  // namespace test
