// Every collective of a cluster, against a serial reference, for seeded shapes in one to three dimensions.
#include <map>
#include <random>

#include "clusters/cluster.hpp"

namespace test {
namespace {

std::uint32_t scrambled(std::size_t id) { return static_cast<std::uint32_t>(id * 0x9E3779B97F4A7C15 >> 32); }

struct cluster_answers {
  std::size_t rank;
  std::size_t group_rank;
  std::size_t size;
  std::uint32_t sum;
  affine composed;
  affine through;
  std::uint32_t before;
  std::uint8_t broadcast;
  std::uint32_t next;
  bool any;
  bool all;
  friend bool operator==(const cluster_answers&, const cluster_answers&) = default;
};

template <int Dimensions>
struct cluster_shape {
  sycl::range<Dimensions> local, cluster, clusters;

  sycl::nd_range<Dimensions> launch() const { return {local * cluster * clusters, local}; }
};

template <int Dimensions>
std::vector<cluster_answers> run_collectives(const cluster_shape<Dimensions>& shape) {
  const auto body = [](sycl::nd_item<Dimensions> item, cluster_answers& own) {
    const auto cluster = item.ext_codeplay_cuda_get_cluster_group();
    const std::uint32_t value = scrambled(item.get_global_linear_id());
    own.rank = cluster.get_local_linear_id();
    own.group_rank = cluster.get_group_linear_id();
    own.size = cluster.get_local_linear_range();
    own.sum = sycl::reduce_over_group(cluster, value, sycl::plus<>());
    own.composed = sycl::reduce_over_group(cluster, affine_from(value), compose());
    own.through = sycl::inclusive_scan_over_group(cluster, affine_from(value), compose());
    own.before = sycl::exclusive_scan_over_group(cluster, value, sycl::plus<>());
    own.broadcast = sycl::group_broadcast(cluster, static_cast<std::uint8_t>(value), own.size * 2 / 3);
    const std::uint32_t next = sycl::shift_group_left(cluster, value);
    own.next = own.rank + 1 == own.size ? 0 : next;
    own.any = sycl::any_of_group(cluster, value % 97 == 0);
    own.all = sycl::all_of_group(cluster, value % 89 != 0);
  };
  return per_item<cluster_answers>(shape.launch(), body, in_clusters_of(shape.cluster));
}

template <int Dimensions>
std::vector<cluster_answers> serial_answers(const cluster_shape<Dimensions>& shape) {
  const sycl::range<Dimensions> global = shape.launch().get_global_range();
  std::vector<cluster_answers> answers(global.size());
  std::map<std::size_t, std::vector<std::size_t>> members;
  for (std::size_t id = 0; id < answers.size(); ++id) {
    std::size_t cluster = 0;
    for (std::size_t inner = global.size(); const int d : {0, 1, 2}) {
      if (d == Dimensions) break;
      inner /= global[d];
      const std::size_t group = id / inner % global[d] / shape.local[d];
      cluster = cluster * shape.clusters[d] + group / shape.cluster[d];
      answers[id].group_rank = answers[id].group_rank * shape.cluster[d] + group % shape.cluster[d];
    }
    members[cluster].push_back(id);
  }
  for (const auto& [cluster, ids] : members) {
    std::uint32_t sum = 0;
    affine composed{1, 0};
    bool any = false;
    bool all = true;
    for (std::size_t rank = 0; rank < ids.size(); ++rank) {
      const std::uint32_t value = scrambled(ids[rank]);
      cluster_answers& own = answers[ids[rank]];
      own.rank = rank;
      own.size = ids.size();
      own.before = std::exchange(sum, sum + value);
      own.through = composed = compose()(composed, affine_from(value));
      own.broadcast = static_cast<std::uint8_t>(scrambled(ids[ids.size() * 2 / 3]));
      own.next = rank + 1 == ids.size() ? 0 : scrambled(ids[rank + 1]);
      any = any || value % 97 == 0;
      all = all && value % 89 != 0;
    }
    for (const std::size_t id : ids)
      std::tie(answers[id].sum, answers[id].composed, answers[id].any, answers[id].all) =
          std::tie(sum, composed, any, all);
  }
  return answers;
}

template <int Dimensions>
void expect_serial_answers(const cluster_shape<Dimensions>& shape) {
  const std::vector<cluster_answers> found = run_collectives(shape);
  const std::vector<cluster_answers> expected = serial_answers(shape);
  EXPECT_EQ(std::ranges::mismatch(found, expected).in1 - found.begin(), std::ssize(found))
      << "in clusters of " << shape.cluster.size() << " work-groups of " << shape.local.size();
}

TEST_F(Clusters, CollectivesInOneDimension) {
  for (const auto& [local, cluster] :
       {std::pair{1U, 5U}, {3U, 8U}, {33U, 3U}, {64U, 1U}, {256U, 2U}, {300U, 8U}, {512U, 2U}})
    expect_serial_answers<1>({local, cluster, 2});
}

TEST_F(Clusters, CollectivesInSeededShapes) {
  std::mt19937 random(19);
  const auto up_to = [&](std::size_t most) { return 1 + random() % most; };
  for (int trial = 0; trial < 6; ++trial) {
    expect_serial_answers<2>({{up_to(5), up_to(40)}, {up_to(2), up_to(4)}, {up_to(2), up_to(2)}});
    expect_serial_answers<3>(
        {{up_to(3), up_to(4), up_to(9)}, {up_to(2), up_to(2), up_to(2)}, {up_to(2), 2, up_to(2)}});
  }
}

TEST_F(Clusters, TheLargestHasCollectivesToo) {
  expect_serial_answers<1>(
      {32, queue().get_device().get_info<cuda::info::device::max_cluster_group_size>(), 2});
}

TEST_F(Clusters, ReductionsFollowEachOther) {
  const std::uint32_t rounds = on_cuda() ? 5000 : 9;
  const auto found = per_item<std::uint32_t>(
      sycl::nd_range<1>{8 * 96, 96},
      [=](sycl::nd_item<1> item, std::uint32_t& own) {
        std::uint32_t total = 0;
        for (std::uint32_t round = 0; round < rounds; ++round)
          total = sycl::reduce_over_group(item.ext_codeplay_cuda_get_cluster_group(),
                                          total % 1001 + global_id(item), sycl::plus<>());
        own = total;
      },
      in_clusters_of(4));
  std::uint32_t totals[2] = {};
  for (std::uint32_t round = 0; round < 2 * rounds; ++round)
    totals[round % 2] = 384 * (totals[round % 2] % 1001 + round % 2 * 384) + 383 * 192;
  EXPECT_EQ(found, table_of(found.size(), [&](std::uint32_t i) { return totals[i / 384]; }));
}

TEST_F(Clusters, ValuesOfManySizesFollowEachOtherWhileOneWorkGroupLags) {
  const std::uint32_t rounds = on_cuda() ? 999 : 5;
  const auto body = [=](sycl::nd_item<1> item, std::uint32_t& mistakes) {
    const auto cluster = item.ext_codeplay_cuda_get_cluster_group();
    const std::uint32_t id = global_id(item);
    mistakes = 0;
    for (std::uint32_t round = 0; round < rounds; ++round) {
      std::uint32_t delay = id + 1;
      for (std::uint32_t i = 0; id / 32 == round % 9 && i < 200; ++i) delay ^= delay >> 1;
      mistakes += sycl::reduce_over_group(cluster, delay != 0 ? round : 0, sycl::plus<>()) != 288 * round;
      mistakes +=
          sycl::group_broadcast(cluster, 0.5 * (id + round), round % 288) != 0.5 * (round % 288 + round);
      const sycl::uint4 wide = sycl::reduce_over_group(cluster, sycl::uint4(round, 1, 2, id), sycl::plus<>());
      mistakes += wide.x() != 288 * round || wide.w() != 144 * 287;
    }
  };
  EXPECT_EQ(per_item<std::uint32_t>(sycl::nd_range<1>{288, 96}, body, in_clusters_of(3)),
            std::vector<std::uint32_t>(288));
}

TEST_F(Clusters, AReductionOrdersMemory) {
  const device_array<std::uint32_t> board(512);
  const auto body = [board = board.data()](sycl::nd_item<1> item, std::uint32_t& own) {
    const auto cluster = item.ext_codeplay_cuda_get_cluster_group();
    for (std::uint32_t round = 0; round < 8; ++round) {
      board[global_id(item)] = round;
      const std::uint32_t size = sycl::reduce_over_group(cluster, 1U, sycl::plus<>());
      own += board[size - 1 - global_id(item)];
      sycl::any_of_group(cluster, false);
    }
  };
  EXPECT_EQ(per_item<std::uint32_t>(sycl::nd_range<1>{512, 128}, body, in_clusters_of(4)),
            std::vector<std::uint32_t>(512, 28));
}

TEST_F(Clusters, CollectivesGoOnWithoutReturnedWorkItems) {
  if (is_checked()) GTEST_SKIP() << "the checker reports them";
  const auto stays = [](std::uint32_t id) { return id < 70 || (id % 70 != 0 && id % 70 < 50); };
  const auto found = per_item<std::uint32_t>(
      sycl::nd_range<1>{210, 70},
      [=](sycl::nd_item<1> item, std::uint32_t& own) {
        if (!stays(global_id(item))) return;
        const auto cluster = item.ext_codeplay_cuda_get_cluster_group();
        sycl::group_barrier(cluster);
        own = 1000 * sycl::reduce_over_group(cluster, 1U, sycl::plus<>());
        own += sycl::exclusive_scan_over_group(cluster, 1U, sycl::plus<>());
      },
      in_clusters_of(3));
  std::uint32_t next = 168'000;
  EXPECT_EQ(found, table_of(210, [&](std::uint32_t i) { return stays(i) ? next++ : 0; }));
}

TEST_F(Clusters, JointAlgorithmsShareOutARange) {
  const device_array<std::uint32_t> values(table_of(1000, [](std::uint32_t i) { return i; }));
  const auto body = [first = values.data()](sycl::nd_item<1> item, std::uint32_t& own) {
    own = sycl::joint_reduce(item.ext_codeplay_cuda_get_cluster_group(), first, first + 1000, sycl::plus<>());
  };
  EXPECT_EQ(per_item<std::uint32_t>(sycl::nd_range<1>{120, 40}, body, in_clusters_of(3)),
            std::vector<std::uint32_t>(120, 499'500));
}

TEST(OneWorkGroup, IsAClusterOnEveryDevice) {
  const auto found =
      per_item<std::uint32_t>(sycl::nd_range<1>{96, 48}, [](sycl::nd_item<1> item, std::uint32_t& own) {
        const auto cluster = item.ext_codeplay_cuda_get_cluster_group();
        sycl::group_barrier(cluster);
        own = sycl::inclusive_scan_over_group(cluster, 1U, sycl::plus<>());
      });
  EXPECT_EQ(found, table_of(96, [](std::uint32_t i) { return i % 48 + 1; }));
}

}  // namespace
}  // namespace test
