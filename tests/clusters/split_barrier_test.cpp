// The two halves of a work-group's barrier, and of a cluster's.
#include "clusters/cluster.hpp"

namespace test {
namespace {

constexpr std::uint32_t split_rounds = 6;

/// Each round, a work-item leaves a number in one of two rows, and adds up that of `other(row)`.
template <class Group, class Other>
std::uint32_t trade(Group group, sycl::nd_item<1> item, std::uint32_t* tile, const Other& other) {
  std::uint32_t sum = 0;
  for (std::uint32_t round = 0; round < split_rounds; ++round) {
    std::uint32_t* const row = tile + round % 2 * item.get_local_range(0);
    row[item.get_local_id(0)] = global_id(item) + round;
    const cohort::arrival ticket = cohort::arrive(group);
    sum -= round;
    cohort::wait(group, ticket);
    sum += *other(row);
  }
  return sum;
}

TEST(SplitBarrier, OrdersAWorkGroup) {
  for (const std::uint32_t size : {1U, 20U, 96U, 256U}) {
    const auto found = with_tile({3 * size, size}, exp::properties{}, 2 * size,
                                 [=](auto item, std::uint32_t* tile, std::uint32_t& own) {
                                   own = trade(item.get_group(), item, tile, [&](std::uint32_t* row) {
                                     return row + size - 1 - item.get_local_id(0);
                                   });
                                 });
    EXPECT_EQ(found, table_of(3 * size, [&](std::uint32_t i) {
                return split_rounds * (i / size * size + size - 1 - i % size);
              }));
  }
}

TEST(SplitBarrier, GoesOnWithoutReturnedWorkItems) {
  if (is_checked()) GTEST_SKIP() << "the checker reports them";
  const auto found =
      with_tile({128, 128}, exp::properties{}, 256, [](auto item, std::uint32_t* tile, std::uint32_t& own) {
        if (global_id(item) >= 70) return;
        own = trade(item.get_group(), item, tile,
                    [&](std::uint32_t* row) { return row + 69 - global_id(item); });
      });
  EXPECT_EQ(found, table_of(128, [](std::uint32_t i) { return i < 70 ? split_rounds * (69 - i) : 0; }));
}

TEST_F(Clusters, HaveASplitBarrier) {
  const auto found =
      with_tile({320, 80}, in_clusters_of(2), 160, [](auto item, std::uint32_t* tile, std::uint32_t& own) {
        const auto cluster = item.ext_codeplay_cuda_get_cluster_group();
        own = trade(cluster, item, tile, [&](std::uint32_t* row) {
          return cluster.map_cluster_local_pointer(row + item.get_local_id(0),
                                                   1 - cluster.get_group_linear_id());
        });
        sycl::group_barrier(cluster);
      });
  EXPECT_EQ(found,
            table_of(320, [](std::uint32_t i) { return split_rounds * (i / 160 * 160 + (i + 80) % 160); }));
}

}  // namespace
}  // namespace test
