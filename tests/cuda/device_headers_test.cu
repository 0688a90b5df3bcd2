// The device headers inside ordinary CUDA kernels, against CUDA's own intrinsics.
#include <gtest/gtest.h>

#include <cohort/device.hpp>
#include <cohort/spirv.hpp>
#include <numeric>
#include <random>

namespace {

namespace warp = cohort::warp;
namespace oneapi = sycl::ext::oneapi;
namespace ext = sycl::ext::oneapi::experimental;

__device__ int first_failing_line;

#define CHECK(condition) \
  if (!(condition)) atomicCAS(&first_failing_line, 0, __LINE__)

int failing_line() {
  int line = -1;
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(cudaMemcpyFromSymbol(&line, first_failing_line, sizeof line), cudaSuccess);
  return line;
}

template <class T>
__global__ void compare_shuffles(int width, unsigned salt) {
  const unsigned lane = threadIdx.x % 32;
  const auto value = static_cast<T>(threadIdx.x * 1000003ULL * salt);
  for (int operand = 0; operand < 32; ++operand) {
    const int source = static_cast<int>(lane * salt) + operand - 40;
    CHECK(warp::shfl(value, source, width) == __shfl_sync(~0U, value, source, width));
    CHECK(warp::shfl_up(value, operand, width) == __shfl_up_sync(~0U, value, operand, width));
    CHECK(warp::shfl_down(value, operand, width) == __shfl_down_sync(~0U, value, operand, width));
    CHECK(warp::shfl_xor(value, operand, width) == __shfl_xor_sync(~0U, value, operand, width));
    CHECK(warp::shfl_sync(warp::full_mask, value, source, width) == __shfl_sync(~0U, value, source, width));
    CHECK(warp::shfl_up_sync(~0U, value, operand, width) == __shfl_up_sync(~0U, value, operand, width));
    CHECK(warp::shfl_down_sync(~0U, value, operand, width) == __shfl_down_sync(~0U, value, operand, width));
    CHECK(warp::shfl_xor_sync(~0U, value, operand, width) == __shfl_xor_sync(~0U, value, operand, width));
  }
}

TEST(Warp, ShufflesAsCudaDoesAtEveryWidth) {
  for (int width = 1; width <= 32; width *= 2) {
    compare_shuffles<int><<<1, 64>>>(width, 7);
    compare_shuffles<double><<<1, 64>>>(width, 13);
  }
  EXPECT_EQ(failing_line(), 0);
}

__global__ void compare_votes(unsigned members, unsigned votes, unsigned distinct) {
  if ((members >> threadIdx.x & 1) == 0) return;
  const int vote = static_cast<int>(votes & 1U << threadIdx.x);
  const long long key = static_cast<long long>(threadIdx.x % distinct) << 31;
  int unanimous = 0;
  CHECK(warp::activemask() == members && warp::size() == warpSize);
  CHECK(warp::ballot(vote) == __ballot_sync(members, vote));
  CHECK(warp::any(vote) == __any_sync(members, vote) && warp::all(vote) == __all_sync(members, vote));
  CHECK(warp::match_any(key) == __match_any_sync(members, key));
  CHECK(warp::match_all_sync(members, key) == __match_all_sync(members, key, &unanimous));
}

TEST(Warp, VotesAndMatchesAsCudaDoes) {
  std::mt19937 engine(5);
  for (unsigned trial = 0; trial < 200; ++trial) {
    const unsigned votes[] = {0, ~0U, static_cast<unsigned>(engine())};
    compare_votes<<<1, 32>>>(trial < 12 ? ~0U : static_cast<unsigned>(engine()), votes[trial % 3],
                             1 + trial % 4);
  }
  EXPECT_EQ(failing_line(), 0);
}

__global__ void use_every_group(int* scratch) {
  const sycl::nd_item<2> item = oneapi::this_work_item::get_nd_item<2>();
  const auto rank = static_cast<int>(item.get_local_linear_id());
  const int lane = rank % 32;
  const sycl::sub_group lanes = sycl::khr::this_sub_group();
  CHECK(item.get_local_id(1) == threadIdx.x && item.get_group(0) == blockIdx.y &&
        __spirv_BuiltInSubgroupId() == rank / 32U);
  CHECK(sycl::reduce_over_group(item.get_group(), sycl::half(1), sycl::plus<>{}) == 72);
  CHECK(sycl::inclusive_scan_over_group(item.get_group(), sycl::int2(1, 2), sycl::plus<>{})[1] ==
        2 * rank + 2);
  CHECK(sycl::exclusive_scan_over_group(lanes, 2.F, sycl::maximum<>{}) == (lane == 0 ? -INFINITY : 2.F));
  CHECK(oneapi::group_ballot(lanes, lane < 3).count() == 3 &&
        sycl::group_broadcast(item.get_group(), rank, 70) == 70);
  CHECK(sycl::reduce_over_group(ext::chunked_partition<8>(lanes), lane % 8, sycl::plus<>{}) == 28);
  CHECK(sycl::inclusive_scan_over_group(ext::binary_partition(lanes, lane % 2 == 0), 1, sycl::plus<>{}) ==
        lane / 2 + 1);
  CHECK(cohort::labeled_partition(lanes, lane % 4).get_group_linear_range() == 4);
  if (lane < 5) CHECK(ext::entangle(lanes).get_local_linear_range() == 5);
  int* const own = scratch + 73 * item.get_group_linear_id();
  ext::group_store(item.get_group(), rank, own);
  CHECK(sycl::joint_reduce(item.get_group(), own, own + 72, 1, sycl::plus<>{}) == 1 + 71 * 36);
  CHECK(cohort::aggregated_add(own + 72, 1) < 72);
  using level = sycl::khr::execution_locations;
  CHECK(sycl::khr::execution_location_id<level::core_lane>() == static_cast<unsigned>(lane));
  CHECK(sycl::khr::execution_location_id<level::device_core>() <
        sycl::khr::execution_location_range<level::device_core>());
}

TEST(DeviceHeaders, GiveEveryGroupToAGlobalFunction) {
  int* scratch = nullptr;
  ASSERT_EQ(cudaMalloc(&scratch, 6 * 73 * sizeof(int)), cudaSuccess);
  ASSERT_EQ(cudaMemset(scratch, 0, 6 * 73 * sizeof(int)), cudaSuccess);
  use_every_group<<<dim3(2, 3), dim3(9, 8)>>>(scratch);
  EXPECT_EQ(failing_line(), 0);
  cudaFree(scratch);
}

__global__ void use_cluster(const int* values) {
  const sycl::nd_item<1> item = oneapi::this_work_item::get_nd_item<1>();
  const auto cluster = item.ext_codeplay_cuda_get_cluster_group();
  __shared__ alignas(16) int tile[64];
  item.async_work_group_copy(sycl::local_ptr<int>(tile),
                             sycl::global_ptr<const int>(values + 64 * blockIdx.x), 64)
      .wait();
  cohort::wait(cluster, cohort::arrive(cluster));
  const unsigned next = (blockIdx.x + 1) % 3;
  CHECK(cluster.map_cluster_local_pointer(tile, next)[threadIdx.x] ==
        static_cast<int>(64 * next + threadIdx.x));
  CHECK(sycl::reduce_over_group(cluster, tile[threadIdx.x], sycl::plus<>{}) == 191 * 96);
}

TEST(DeviceHeaders, GiveAClusterToAGlobalFunction) {
  cudaFuncAttributes code{};
  ASSERT_EQ(cudaFuncGetAttributes(&code, use_cluster), cudaSuccess);
  if (code.ptxVersion < 90) GTEST_SKIP() << "clusters need sm_90";
  int* values = nullptr;
  ASSERT_EQ(cudaMallocHost(&values, 192 * sizeof(int)), cudaSuccess);
  std::iota(values, values + 192, 0);
  cudaLaunchAttribute size{cudaLaunchAttributeClusterDimension};
  size.val.clusterDim = {3, 1, 1};
  const cudaLaunchConfig_t shape{3, 64, 0, nullptr, &size, 1};
  ASSERT_EQ(cudaLaunchKernelEx(&shape, use_cluster, values), cudaSuccess);
  EXPECT_EQ(failing_line(), 0);
  cudaFreeHost(values);
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (int gpus = 0; cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
    std::puts("Skipped: no NVIDIA GPU");
    return 77;
  }
  return RUN_ALL_TESTS();
}
