// What the stand-in's functions share. They are those of CUDA 12.0, whichever cuda.h declares them.
#pragma once

#include <cuda.h>

#include <mutex>
#include <utility>

#include "machine.hpp"

#undef cuEventElapsedTime
#undef cuMemAdvise
#undef cuMemPrefetchAsync
#undef cuStreamUpdateCaptureDependencies
#undef cuStreamGetCaptureInfo_v2

namespace stand_in {

/// Holds the machine's lock, and counts the call.
class call {
 public:
  call(const char* function, bool needs_context);
  CUresult refusal = CUDA_SUCCESS;

 private:
  std::unique_lock<std::mutex> lock_;
};

#define STAND_IN_CALL(needs_context)                       \
  const stand_in::call this_call(__func__, needs_context); \
  if (this_call.refusal != CUDA_SUCCESS) return this_call.refusal

/// The GPU of the calling thread's context, or -1.
inline thread_local int current_ordinal = -1;
inline gpu& gpu_at(int ordinal) { return the_machine().gpus.at(static_cast<std::size_t>(ordinal)); }

template <class T, class Value>
CUresult answer(T* question, Value value) {
  *question = static_cast<T>(std::move(value));
  return CUDA_SUCCESS;
}

/// Signed, since a large stack can take more than is left.
inline std::ptrdiff_t free_bytes(const gpu& of) {
  const std::size_t stacks = (of.stack_bytes - 1024) * gpu::multiprocessors * gpu::threads_per_multiprocessor;
  return static_cast<std::ptrdiff_t>(of.total_bytes - of.bytes_of_other_processes - of.device_bytes - stacks);
}

}  // namespace stand_in
