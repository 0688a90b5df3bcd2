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

}  // namespace twin
