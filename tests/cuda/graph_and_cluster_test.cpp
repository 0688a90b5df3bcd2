// What clusters, graphs and memory pools ask of the driver, seen by a stand-in for it.
#include <cuda.h>

#include <algorithm>

#include "clusters/cluster.hpp"
#include "cuda/stand_in/machine.hpp"
#include "graphs/graph.hpp"

namespace test {
namespace {

stand_in::machine& host = stand_in::the_machine();

template <int Dimensions>
void launch_in_clusters(sycl::nd_range<Dimensions> shape, sycl::range<Dimensions> cluster) {
  queue().parallel_for(shape, in_clusters_of(cluster), [](sycl::nd_item<Dimensions>) {}).wait_and_throw();
}

void launch_idle(std::size_t groups = 1) {
  queue().parallel_for(sycl::nd_range<1>{groups * 32, 32}, [](sycl::nd_item<1>) {});
}

TEST(ClusterLaunch, HasItsLastDimensionAlongX) {
  launch_in_clusters<3>({{2, 6, 32}, {1, 1, 8}}, {1, 3, 2});
  EXPECT_EQ(host.launches.back().cluster, (std::array{2U, 3U, 1U}));
  EXPECT_EQ(host.launches.back().grid, (std::array{4U, 6U, 2U}));
}

TEST(ClusterLaunch, IsCutIntoGridsBetweenClusters) {
  launch_in_clusters<2>({{140'000, 1}, {1, 1}}, {4, 1});
  std::size_t rows = 0;
  for (const stand_in::launch& each : host.launches) {
    EXPECT_EQ(each.grid[1] % 4, 0);
    rows += each.grid[1];
  }
  EXPECT_EQ(rows, 140'000);
}

TEST(ClusterLaunch, IsRefusedForOlderCode) {
  host.loaded_architecture = 80;
  expect_error(sycl::errc::kernel_not_supported, {"--gpu"}, [] { launch_in_clusters<1>({64, 32}, 2); });
  EXPECT_TRUE(host.launches.empty());
}

TEST(CudaGraph, IsMadeOnceAndEndsWithItsOwner) {
  {
    const auto ready = recorded(queue(), [] {
                         for (int i = 0; i < 10; ++i) launch_idle();
                       }).finalize();
    EXPECT_TRUE(host.launches.empty());
    for (int run = 0; run < 3; ++run) queue().ext_oneapi_graph(ready).wait_and_throw();
    EXPECT_EQ(std::ranges::count_if(host.launches, &stand_in::launch::is_in_graph), 30);
    EXPECT_EQ(host.calls["cuGraphInstantiateWithFlags"], 1);
    EXPECT_EQ(host.calls["cuGraphLaunch"], 3);
  }
  queue().wait();
  EXPECT_EQ(host.live_graphs, 0);
}

TEST(CudaGraph, IsUpdatedInPlace) {
  auto ready = recorded(queue(), [] { launch_idle(1); }).finalize(updatable);
  ready.update(recorded(queue(), [] { launch_idle(5); }));
  queue().ext_oneapi_graph(ready).wait_and_throw();
  EXPECT_EQ(host.launches.back().grid[0], 5);
  EXPECT_EQ(host.calls["cuGraphInstantiateWithFlags"], 1);
}

TEST(CudaGraph, IsCutInTwoByAHostTask) {
  std::size_t launched = 0;
  const auto graph = recorded(queue(), [&] {
    launch_idle();
    queue().submit([&](sycl::handler& h) { h.host_task([&] { launched = host.launches.size(); }); });
    launch_idle();
  });
  queue().ext_oneapi_graph(graph.finalize()).wait_and_throw();
  EXPECT_EQ(launched, 1);
  EXPECT_EQ(host.calls["cuGraphLaunch"], 2);
}

TEST(CudaGraph, ThatTheDriverRefusesIsReportedAndLeavesNothing) {
  const auto graph = recorded(queue(), [] { launch_idle(); });
  host.failures["cuGraphInstantiateWithFlags"] = CUDA_ERROR_OUT_OF_MEMORY;
  EXPECT_THROW(graph.finalize(), sycl::exception);
  host.failures.clear();
  EXPECT_EQ(host.live_graphs, 0);
  queue().ext_oneapi_graph(graph.finalize()).wait_and_throw();
  EXPECT_EQ(host.launches.size(), 1);
}

TEST(DriverPool, ServesAnInOrderQueueWithNoWait) {
  const auto use_block = [] {
    void* const block = exp::async_malloc(queue(), sycl::usm::alloc::device, 1000);
    launch_idle();
    exp::async_free(queue(), block);
  };
  use_block();
  queue().wait();
  host.calls.clear();
  for (int i = 0; i < 5; ++i) use_block();
  EXPECT_EQ(host.calls["cuMemAllocFromPoolAsync"], 1)
      << "the wait has emptied the pool, and one block then serves all";
  EXPECT_EQ(host.calls["cuMemFreeAsync"], 0);
  EXPECT_EQ(host.calls["cuStreamSynchronize"] + host.calls["cuEventSynchronize"], 0);
}

}  // namespace
}  // namespace test
