#include <cooperative_groups.h>

#include <cub/block/block_reduce.cuh>

#include "cuda_stream.cuh"
#include "root_twins.hpp"

namespace twin {
namespace {

namespace cg = cooperative_groups;

__global__ void barrier_kernel(unsigned rounds, unsigned* baton) {
  const cg::grid_group grid = cg::this_grid();
  for (unsigned round = 0; round < rounds; ++round) {
    if (round == blockIdx.x && threadIdx.x == blockDim.x - 1) ++*baton;
    grid.sync();
  }
}

template <unsigned Size>
__global__ void __launch_bounds__(Size, 2048 / Size)
    reduction_kernel(unsigned rounds, float* partials, float* results) {
  using block_reduce = cub::BlockReduce<float, Size>;
  __shared__ typename block_reduce::TempStorage storage;
  __shared__ float shared_total;
  const cg::grid_group grid = cg::this_grid();
  float total = 0;
  for (unsigned round = 0; round < rounds; ++round) {
    float* const bank = partials + round % 2 * gridDim.x;
    const float of_block = block_reduce(storage).Sum(total < 0 ? total : static_cast<float>(round % 4));
    if (threadIdx.x == 0) bank[blockIdx.x] = of_block;
    grid.sync();
    float sum = 0;
    for (unsigned i = threadIdx.x; i < gridDim.x; i += Size) sum += bank[i];
    sum = block_reduce(storage).Sum(sum);
    if (threadIdx.x == 0) shared_total = sum;
    __syncthreads();
    total = shared_total;
  }
  results[grid.thread_rank()] = total;
}

template <class... Arguments>
void launch(void (*kernel)(Arguments...), unsigned groups, unsigned size, Arguments... arguments) {
  void* addresses[] = {&arguments...};
  check(cudaLaunchCooperativeKernel(kernel, groups, size, addresses, 0, stream()));
  wait();
}

}  // namespace

void barriers(unsigned groups, unsigned size, unsigned rounds, unsigned* baton) {
  launch(barrier_kernel, groups, size, rounds, baton);
}

void reductions(unsigned groups, unsigned size, unsigned rounds, float* partials, float* results) {
  launch(size == 128   ? reduction_kernel<128>
         : size == 256 ? reduction_kernel<256>
                       : reduction_kernel<1024>,
         groups, size, rounds, partials, results);
}

}  // namespace twin
