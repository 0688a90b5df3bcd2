#include <cstdint>

#include "cuda_stream.cuh"
#include "graphs_twins.hpp"

namespace twin {
namespace {

template <bool StartsEarly>
__global__ void step_kernel(unsigned* counts) {
#if __CUDA_ARCH__ >= 900
  if (StartsEarly) cudaGridDependencySynchronize();
#endif
  ++counts[blockIdx.x * blockDim.x + threadIdx.x];
}

__global__ void scratch_kernel(unsigned* scratch, unsigned* counts) {
  const unsigned own = blockIdx.x * blockDim.x + threadIdx.x;
  scratch[own] = ++counts[own];
}

}  // namespace

std::function<void(unsigned)> graph_of_steps(unsigned steps, bool starts_early, unsigned* counts) {
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{step_items / 256, 256, 0, stream(), &early, starts_early ? 1U : 0U};
  check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeThreadLocal));
  for (unsigned step = 0; step < steps; ++step)
    check(cudaLaunchKernelEx(&config, starts_early ? step_kernel<true> : step_kernel<false>, counts));
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  check(cudaStreamEndCapture(stream(), &graph));
  check(cudaGraphInstantiate(&ready, graph));
  return [ready](unsigned runs) {
    for (unsigned run = 0; run < runs; ++run) check(cudaGraphLaunch(ready, stream()));
    wait();
  };
}

void allocate_in_turn(std::span<const std::size_t> sizes, unsigned* counts) {
  cudaMemPool_t pool = nullptr;
  std::uint64_t threshold = UINT64_MAX;
  check(cudaDeviceGetDefaultMemPool(&pool, 0));
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  for (const std::size_t bytes : sizes) {
    unsigned* scratch = nullptr;
    check(cudaMallocAsync(&scratch, bytes, stream()));
    if (counts != nullptr) scratch_kernel<<<step_items / 256, 256, 0, stream()>>>(scratch, counts);
    check(cudaFreeAsync(scratch, stream()));
  }
  wait();
}

}  // namespace twin
