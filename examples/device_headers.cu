// SYCL's groups inside an ordinary CUDA kernel, with no Cohort runtime:
//   nvcc -std=c++20 -I<prefix>/include device_headers.cu
#include <algorithm>
#include <cohort/device.hpp>
#include <cstdio>
#include <vector>

namespace exp_ext = sycl::ext::oneapi::experimental;

/// Each block packs its positive values to its front, in order, and notes where it ran.
__global__ void keep_positive(const int* in, int* out, int* kept, unsigned* multiprocessor) {
  const sycl::nd_item<1> item = sycl::ext::oneapi::this_work_item::get_nd_item<1>();
  const int value = in[item.get_global_id(0)];
  const int place = sycl::exclusive_scan_over_group(item.get_group(), int{value > 0}, sycl::plus<>{});
  const auto keepers = exp_ext::binary_partition(item.get_sub_group(), value > 0);
  if (value > 0) {
    out[blockIdx.x * blockDim.x + place] = value;
    if (keepers.leader()) atomicAdd(&kept[blockIdx.x], keepers.get_local_linear_range());
  }
  if (item.get_group().leader()) {
    multiprocessor[blockIdx.x] =
        sycl::khr::execution_location_id<sycl::khr::execution_locations::device_core>();
  }
}

template <class T>
T* on_device(const std::vector<T>& values) {
  T* copy = nullptr;
  cudaMalloc(&copy, values.size() * sizeof(T));
  cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyDefault);
  return copy;
}

template <class T>
std::vector<T> take_back(T* data, std::size_t size) {
  std::vector<T> values(size);
  cudaMemcpy(values.data(), data, size * sizeof(T), cudaMemcpyDefault);
  cudaFree(data);
  return values;
}

int main() {
  if (int gpus = 0; cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
    std::puts("This example needs an NVIDIA GPU.");
    return 77;
  }
  constexpr int blocks = 4;
  constexpr int threads = 200;
  std::vector<int> values(blocks * threads);
  for (int i = 0; i < blocks * threads; ++i) values[i] = i * 37 % 101 - 60;
  int* const in = on_device(values);
  int* const out = on_device(std::vector<int>(values.size()));
  int* const kept = on_device(std::vector<int>(blocks));
  unsigned* const places = on_device(std::vector<unsigned>(blocks));
  keep_positive<<<blocks, threads>>>(in, out, kept, places);

  const std::vector<int> packed = take_back(out, values.size());
  const std::vector<int> counts = take_back(kept, blocks);
  const std::vector<unsigned> ran_on = take_back(places, blocks);
  bool all_right = cudaFree(in) == cudaSuccess && cudaGetLastError() == cudaSuccess;
  for (int block = 0; block < blocks; ++block) {
    const auto first = values.begin() + block * threads;
    const auto end = std::remove_if(first, first + threads, [](int value) { return value <= 0; });
    const bool is_right =
        end - first == counts[block] && std::equal(first, end, packed.begin() + block * threads);
    all_right = all_right && is_right;
    std::printf("block %d kept %d values on multiprocessor %u: %s\n", block, counts[block], ran_on[block],
                is_right ? "ok" : "WRONG");
  }
  return all_right ? 0 : 1;
}
