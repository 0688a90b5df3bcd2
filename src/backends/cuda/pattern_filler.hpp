// A kernel for large fills with a pattern that the driver's own fill does not take.
#pragma once

#include <mutex>
#include <span>

#include "backends/cuda/driver.hpp"

namespace cohort::cuda {

class pattern_filler {
 public:
  /// For less, its copies and its launch take longer than a pattern takes to double itself.
  static constexpr std::size_t least_bytes = 1 << 20;
  static constexpr std::size_t longest_pattern = 256;

  /// The GPU's context must be current, and the memory its own.
  void fill(CUdeviceptr start, std::size_t bytes, std::span<const std::byte> pattern, CUstream handle);
  CUfunction kernel();

 private:
  std::once_flag is_loaded_;
  CUfunction repeat_ = nullptr;
};

}  // namespace cohort::cuda
