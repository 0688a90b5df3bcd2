// The CUDA driver, loaded at run time so that a program starts on a machine that has none.
#pragma once

#include <cuda.h>

#include <string>

namespace cohort::cuda {

// cuda.h renames some of these to their current versions, for the members and the symbols alike.
// clang-format off
#define COHORT_DRIVER_FUNCTIONS(X) \
  X(cuCtxGetCurrent) X(cuCtxSetCurrent) X(cuDeviceGet) X(cuDeviceGetAttribute) X(cuDeviceGetCount) \
  X(cuDeviceGetName) X(cuDevicePrimaryCtxRetain) X(cuDeviceTotalMem) X(cuDriverGetVersion) \
  X(cuEventCreate) X(cuEventDestroy) X(cuEventElapsedTime) X(cuEventQuery) X(cuEventRecord) \
  X(cuEventSynchronize) X(cuFuncGetAttribute) X(cuFuncSetAttribute) X(cuGetErrorName) X(cuGetErrorString) \
  X(cuInit) X(cuLaunchCooperativeKernel) X(cuLaunchKernel) X(cuMemAlloc) X(cuMemAllocManaged) X(cuMemFree) \
  X(cuMemFreeHost) X(cuMemGetInfo) X(cuMemHostAlloc) X(cuMemPrefetchAsync) X(cuMemcpyAsync) \
  X(cuMemsetD16Async) X(cuMemsetD32Async) X(cuMemsetD8Async) X(cuModuleGetFunction) X(cuModuleLoadData) \
  X(cuModuleUnload) X(cuOccupancyMaxActiveBlocksPerMultiprocessor) X(cuPointerGetAttribute) \
  X(cuLinkAddData) X(cuLinkComplete) X(cuLinkCreate) X(cuLinkDestroy) X(cuModuleGetGlobal) \
  X(cuStreamCreate) X(cuStreamDestroy) X(cuStreamSynchronize) X(cuStreamWaitEvent) X(cuCtxGetLimit) \
  X(cuMemcpy2DAsync)
// clang-format on

struct driver_functions {
#define COHORT_DECLARE(name) decltype(&::name) name;
  COHORT_DRIVER_FUNCTIONS(COHORT_DECLARE)
#undef COHORT_DECLARE
};

/// Filled in by load_driver.
extern driver_functions driver;

/// Returns why the driver cannot be used, or nothing if it is ready.
std::string load_driver();

std::string error_text(CUresult result);

[[noreturn]] void throw_failure(CUresult result, const char* doing);

/// Throws errc::runtime, saying what it was `doing`.
inline void check(CUresult result, const char* doing) {
  if (result != CUDA_SUCCESS) throw_failure(result, doing);
}

inline CUdeviceptr device_address(const void* address) { return reinterpret_cast<CUdeviceptr>(address); }

/// Makes a context current, and afterwards restores the one that the program's own CUDA code had chosen.
class context_scope {
 public:
  explicit context_scope(CUcontext wanted) {
    driver.cuCtxGetCurrent(&previous_);
    if (previous_ == wanted) {
      previous_ = nullptr;
    } else {
      driver.cuCtxSetCurrent(wanted);
    }
  }
  context_scope(const context_scope&) = delete;
  context_scope& operator=(const context_scope&) = delete;
  ~context_scope() {
    if (previous_ != nullptr) driver.cuCtxSetCurrent(previous_);
  }

 private:
  CUcontext previous_ = nullptr;
};

}  // namespace cohort::cuda
