// The size of a work-item's stack on one GPU.
//
// The driver gives a kernel what ptxas has added up, or 1 KiB if there is no such sum, as with recursion. A
// larger limit takes memory for every work-item that the GPU can hold, so it waits for a kernel that needs
// it.
#pragma once

#include <mutex>

#include "backends/cuda/driver.hpp"

namespace cohort::cuda {

class cuda_device;

/// Its members need the GPU's context to be current.
class call_stack {
 public:
  explicit call_stack(const cuda_device& gpu) : gpu_(gpu) {}

  /// For a kernel that has `frame_bytes` of its own. Throws if COHORT_GPU_STACK is too much.
  void make_room(bool is_unbounded, std::size_t frame_bytes);

  /// Gives up room that the user did not ask for, if an allocation of `bytes` then fits.
  bool yield_to_allocation(std::size_t bytes);

 private:
  std::size_t resident_items() const;
  CUresult set_limit(std::size_t bytes);

  const cuda_device& gpu_;
  std::mutex mutex_;
  std::size_t limit_before_ = 0;  ///< Zero unless it has been raised unasked.
  std::size_t allowance_ = 0;     ///< Beyond a kernel's own frame.
};

/// A sentence to follow the error, if it could be a stack's overflow. Otherwise nothing.
std::string stack_advice(CUresult result);

}  // namespace cohort::cuda
