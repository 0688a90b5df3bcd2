// OpenCL's loader, opened at run time so that a program starts on a machine that has none.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cohort::opencl {

// clang-format off
#define COHORT_LOADER_FUNCTIONS(X) \
  X(clBuildProgram) X(clCompileProgram) X(clCreateBuffer) X(clCreateCommandQueueWithProperties) X(clCreateContext) \
  X(clCreateKernel) X(clCreateProgramWithBinary) X(clCreateProgramWithIL) \
  X(clEnqueueMarkerWithWaitList) X(clEnqueueNDRangeKernel) X(clFinish) X(clFlush) X(clGetDeviceAndHostTimer) \
  X(clGetDeviceIDs) X(clGetDeviceInfo) X(clGetEventInfo) X(clGetEventProfilingInfo) \
  X(clGetExtensionFunctionAddressForPlatform) X(clGetKernelWorkGroupInfo) X(clGetPlatformIDs) \
  X(clGetPlatformInfo) X(clGetProgramBuildInfo) X(clGetProgramInfo) X(clLinkProgram) X(clReleaseCommandQueue) \
  X(clReleaseEvent) X(clReleaseKernel) X(clReleaseMemObject) X(clReleaseProgram) X(clRetainCommandQueue) \
  X(clRetainContext) X(clSetKernelArg) X(clSetKernelExecInfo) X(clWaitForEvents)
#define COHORT_USM_FUNCTIONS(X) \
  X(clDeviceMemAllocINTEL) X(clEnqueueMemFillINTEL) X(clEnqueueMemcpyINTEL) X(clEnqueueMigrateMemINTEL) \
  X(clGetMemAllocInfoINTEL) X(clHostMemAllocINTEL) X(clMemFreeINTEL) X(clSharedMemAllocINTEL)
// clang-format on

#define COHORT_DECLARE(name) decltype(&::name) name;
struct loader_functions {
  COHORT_LOADER_FUNCTIONS(COHORT_DECLARE)
  /// No driver survives a fork, so the child must not reach one.
  bool is_of_parent;
};

/// Each driver has its own.
struct usm_functions {
  COHORT_USM_FUNCTIONS(COHORT_DECLARE)
};
#undef COHORT_DECLARE

/// Filled in by open_loader.
extern loader_functions loader;

/// Returns why there is none, or nothing if it is ready.
std::optional<std::string> open_loader();
/// Nothing if the driver lacks one.
std::optional<usm_functions> find_usm_functions(cl_platform_id platform);

std::string error_text(cl_int result);
/// Throws errc::runtime, saying what it was `doing`.
void check(cl_int result, const char* doing);
/// Throws in a forked child. It comes before any lock, which one of the parent's threads may have held.
void require_own_driver();

struct releaser {
  void operator()(cl_command_queue queue) const { release(loader.clReleaseCommandQueue, queue); }
  void operator()(cl_event event) const { release(loader.clReleaseEvent, event); }
  void operator()(cl_kernel kernel) const { release(loader.clReleaseKernel, kernel); }
  void operator()(cl_mem memory) const { release(loader.clReleaseMemObject, memory); }
  void operator()(cl_program program) const { release(loader.clReleaseProgram, program); }

 private:
  static void release(auto function, auto handle) {
    if (!loader.is_of_parent) function(handle);
  }
};

template <class Handle>
using owned = std::unique_ptr<std::remove_pointer_t<Handle>, releaser>;

/// The answer of a clGet...Info function, or zero if it has none.
template <class T>
T ask(auto function, auto... question) {
  T answer{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some answers are handles.
  return function(question..., sizeof(T), static_cast<void*>(&answer), nullptr) == CL_SUCCESS ? answer : T{};
}

template <class T>
std::vector<T> ask_list(auto function, auto... question) {
  std::size_t bytes = 0;
  if (function(question..., 0, nullptr, &bytes) != CL_SUCCESS) return {};
  std::vector<T> answer(bytes / sizeof(T));  // NOLINT(bugprone-sizeof-expression)
  function(question..., bytes, static_cast<void*>(answer.data()), nullptr);
  return answer;
}

/// Without the blanks that drivers pad names with.
std::string trimmed(const std::vector<char>& letters);
std::string ask_text(auto function, auto... question) {
  return trimmed(ask_list<char>(function, question...));
}

}  // namespace cohort::opencl
