// The CUDA driver, loaded at run time so that a program starts on a machine that has none.
#pragma once

#include <cuda.h>

#include <optional>
#include <string>

#include "backends/cuda/gpus.hpp"

// Later toolkits rename these to versions that CUDA 12.0's driver lacks.
#undef cuEventElapsedTime
#undef cuMemAdvise
#undef cuMemPrefetchAsync
#undef cuStreamUpdateCaptureDependencies
#undef cuStreamGetCaptureInfo_v2

namespace cohort::cuda {

// cuda.h renames some of these too, for the members and the symbols alike, but has done so since before 12.0.
// clang-format off
#define COHORT_DRIVER_FUNCTIONS(X) \
  X(cuCtxGetCurrent) X(cuCtxGetLimit) X(cuCtxSetCurrent) X(cuCtxSetLimit) X(cuDeviceGet) \
  X(cuDeviceGetAttribute) X(cuDeviceGetCount) X(cuDeviceGetName) X(cuDevicePrimaryCtxRetain) \
  X(cuDeviceTotalMem) X(cuDriverGetVersion) X(cuEventCreate) X(cuEventDestroy) X(cuEventQuery) \
  X(cuEventRecord) X(cuEventSynchronize) X(cuFuncGetAttribute) X(cuFuncSetAttribute) X(cuGetErrorName) \
  X(cuGetErrorString) X(cuInit) X(cuLaunchKernel) X(cuLaunchKernelEx) X(cuLinkAddData) \
  X(cuLinkComplete) X(cuLinkCreate) X(cuLinkDestroy) X(cuMemAlloc) X(cuMemAllocManaged) X(cuMemFree) \
  X(cuMemFreeHost) X(cuMemGetInfo) X(cuMemHostAlloc) X(cuMemcpy2DAsync) X(cuMemcpyAsync) \
  X(cuMemsetD16Async) X(cuMemsetD32Async) X(cuMemsetD8Async) X(cuModuleGetFunction) X(cuModuleGetGlobal) \
  X(cuModuleLoadData) X(cuModuleUnload) X(cuOccupancyMaxActiveBlocksPerMultiprocessor) \
  X(cuPointerGetAttribute) X(cuStreamCreate) X(cuStreamDestroy) X(cuStreamSynchronize) X(cuStreamWaitEvent) \
  X(cuCtxDisablePeerAccess) X(cuCtxEnablePeerAccess) X(cuDeviceGetP2PAttribute) X(cuDeviceGetUuid_v2) \
  X(cuStreamIsCapturing) X(cuStreamQuery) X(cuOccupancyMaxActiveClusters) \
  X(cuOccupancyMaxPotentialClusterSize) X(cuStreamBeginCapture) X(cuStreamEndCapture) X(cuGraphDestroy) \
  X(cuGraphInstantiateWithFlags) X(cuGraphExecUpdate) X(cuGraphExecDestroy) X(cuGraphLaunch) \
  X(cuMemPoolCreate) X(cuMemPoolDestroy) X(cuMemPoolSetAttribute) X(cuMemPoolGetAttribute) X(cuMemPoolTrimTo) \
  X(cuMemAllocFromPoolAsync) X(cuMemFreeAsync)
// clang-format on

struct driver_functions {
#define COHORT_DECLARE(name) decltype(&::name) name;
  COHORT_DRIVER_FUNCTIONS(COHORT_DECLARE)
#undef COHORT_DECLARE
  CUresult (*cuEventElapsedTime)(float* milliseconds, CUevent from, CUevent to);
  CUresult (*cuMemAdvise)(CUdeviceptr start, std::size_t bytes, CUmem_advise advice, CUdevice about);
  CUresult (*cuMemPrefetchAsync)(CUdeviceptr start, std::size_t bytes, CUdevice to, CUstream stream);
  CUresult (*cuStreamUpdateCaptureDependencies)(CUstream stream, CUgraphNode* nodes, std::size_t count,
                                                unsigned flags);
  CUresult (*cuStreamGetCaptureInfo_v2)(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id,
                                        CUgraph* graph, const CUgraphNode** last, std::size_t* count);
  CUresult (*cuCtxRecordEvent)(CUcontext context, CUevent event);
  bool can_record_context;  ///< From CUDA 12.5 on.

  int version;  ///< 12060 for CUDA 12.6.
  /// The driver does not survive a fork. In the child each function fails without reaching it.
  bool is_of_parent;
};

/// Filled in by load_driver.
extern driver_functions driver;

/// Returns why the driver offers no GPU, or nothing if it is ready.
std::optional<driver_failure> load_driver();

/// "CUDA 12.6"
std::string version_text(int version);
std::string error_text(CUresult result);

[[noreturn]] void throw_failure(CUresult result, const char* doing);

/// Throws errc::runtime, saying what it was `doing`.
inline void check(CUresult result, const char* doing) {
  if (result != CUDA_SUCCESS) throw_failure(result, doing);
}

/// Throws in a forked child. It comes before any lock, which one of the parent's threads may have held.
inline void require_own_driver() {
  if (driver.is_of_parent) throw_failure(CUDA_ERROR_NOT_INITIALIZED, "using a GPU");
}

/// On the GPU whose context is current. Zero if the context is lost.
inline std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  return driver.cuMemGetInfo(&free, &total) == CUDA_SUCCESS ? free : 0;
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
