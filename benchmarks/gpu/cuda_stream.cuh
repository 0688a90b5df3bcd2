// The stream that the CUDA twins run in, of the same kind as an in-order queue's.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>

namespace twin {

inline void check(cudaError_t result) {
  if (result != cudaSuccess) throw std::runtime_error(cudaGetErrorString(result));
}

inline cudaStream_t stream() {
  static cudaStream_t only = [] {
    cudaStream_t made = nullptr;
    check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
    return made;
  }();
  return only;
}

inline void wait() {
  check(cudaGetLastError());
  check(cudaStreamSynchronize(stream()));
}

}  // namespace twin
