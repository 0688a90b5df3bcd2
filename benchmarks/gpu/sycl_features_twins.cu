#include <cub/block/block_reduce.cuh>
#include <cub/device/device_reduce.cuh>

#include "cuda_stream.cuh"
#include "sycl_features_twins.hpp"

namespace twin {

void enqueue_sum(const float* values, std::size_t size, float* total, CUstream_st* stream) {
  static void* scratch = nullptr;
  std::size_t bytes = 1 << 20;
  if (scratch == nullptr) check(cudaMalloc(&scratch, bytes));
  check(cub::DeviceReduce::Sum(scratch, bytes, values, total, static_cast<int>(size), stream));
}

void sum(const float* values, std::size_t size, float* total, int repeats) {
  for (int i = 0; i < repeats; ++i) enqueue_sum(values, size, total, stream());
  wait();
}

static __global__ void add_block(const float* values, float* total) {
  using reducer = cub::BlockReduce<float, 256>;
  __shared__ reducer::TempStorage storage;
  const float of_block = reducer(storage).Sum(values[std::size_t{blockIdx.x} * 256 + threadIdx.x]);
  if (threadIdx.x == 0) atomicAdd(total, of_block);
}

void sum_by_blocks(const float* values, std::size_t size, float* total, int repeats) {
  for (int i = 0; i < repeats; ++i) {
    check(cudaMemsetAsync(total, 0, sizeof *total, stream()));
    add_block<<<static_cast<unsigned>(size / 256), 256, 0, stream()>>>(values, total);
  }
  wait();
}

}  // namespace twin
