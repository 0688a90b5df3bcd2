#include "cuda_stream.cuh"
#include "kernels_twins.hpp"

namespace twin {
namespace {

__global__ void triad_kernel(float* a, const float* b, const float* c) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  a[i] = b[i] + 3.F * c[i];
}

__global__ void reduction_kernel(const float* in, std::size_t size, float* sums) {
  const std::size_t own = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  float sum = 0;
  for (std::size_t i = own; i < size; i += std::size_t{gridDim.x} * blockDim.x) sum += in[i];
  for (unsigned delta = 16; delta != 0; delta /= 2) sum += __shfl_down_sync(~0U, sum, delta);
  if (threadIdx.x % 32 == 0) sums[own / 32] = sum;
}

__global__ void product_kernel(const float* a, const float* b, float* c, int side) {
  __shared__ float tile_a[tile * tile];
  __shared__ float tile_b[tile * tile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int column = blockIdx.x * tile + x;
  const int row = blockIdx.y * tile + y;
  float sum = 0;
  for (int start = 0; start < side; start += tile) {
    tile_a[y * tile + x] = a[row * side + start + x];
    tile_b[y * tile + x] = b[(start + y) * side + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += tile_a[y * tile + k] * tile_b[k * tile + x];
    __syncthreads();
  }
  c[row * side + column] = sum;
}

__global__ void count_kernel(unsigned* count) { ++*count; }

}  // namespace

void triad(float* a, const float* b, const float* c, std::size_t size, int repeats) {
  for (int i = 0; i < repeats; ++i) triad_kernel<<<size / group_size, group_size, 0, stream()>>>(a, b, c);
  wait();
}

void shuffle_reduction(const float* in, std::size_t size, float* sums, unsigned groups, int repeats) {
  for (int i = 0; i < repeats; ++i) reduction_kernel<<<groups, group_size, 0, stream()>>>(in, size, sums);
  wait();
}

void matrix_product(const float* a, const float* b, float* c, int side, int repeats) {
  const dim3 grid(side / tile, side / tile);
  for (int i = 0; i < repeats; ++i) product_kernel<<<grid, dim3(tile, tile), 0, stream()>>>(a, b, c, side);
  wait();
}

void count_launches(unsigned* count, int repeats) {
  cudaStream_t in = stream();
  for (int i = 0; i < repeats; ++i) count_kernel<<<1, 1, 0, in>>>(count);
  wait();
}

}  // namespace twin
