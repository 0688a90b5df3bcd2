// What kernels that run one after another share: a place to report a fault, and memory for root barriers and
// reductions. Each stream has its own, and so has each graph.
#pragma once

#include <cohort/target/cuda/root_state.hpp>

#include "backends/cuda/cuda_device.hpp"
#include "runtime/error_log.hpp"

namespace cohort::cuda {

/// All its kernels must have ended before it is destroyed.
class kernel_memory {
 public:
  explicit kernel_memory(cuda_device& gpu);
  kernel_memory(const kernel_memory&) = delete;
  kernel_memory& operator=(const kernel_memory&) = delete;
  ~kernel_memory();

  /// Fills in the launch's addresses. For a root-synchronised one, it has `stream` clear the counters.
  void provide(const sycl::detail::operation& kernel, runtime::launch_plan& plan, CUstream stream);

  bool has_fault() const;
  /// If there is one, it moves to `errors`.
  void report_fault(runtime::error_log& errors);

 private:
  cuda_device& gpu_;
  runtime::scratch_loan scratch_;
  target::fault_report* fault_;
  std::byte* root_memory_ = nullptr;
};

}  // namespace cohort::cuda
