#include "backends/cuda/call_stack.hpp"

#include <algorithm>
#include <atomic>

#include "backends/cuda/cuda_device.hpp"
#include "runtime/settings.hpp"
#include "support/text.hpp"

namespace cohort::cuda {
namespace {

constexpr std::size_t usual_allowance = 16 << 10;

/// The limit of the GPU that last loaded a kernel whose stack is not known. Zero if none has.
constinit std::atomic<std::size_t> limit_in_doubt = 0;

std::size_t current_limit() {
  std::size_t bytes = 0;
  check(driver.cuCtxGetLimit(&bytes, CU_LIMIT_STACK_SIZE), "asking for the size of the GPU's stack");
  return bytes;
}

}  // namespace

std::size_t call_stack::resident_items() const {
  return std::size_t{gpu_.attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)} *
         gpu_.facts.max_compute_units;
}

CUresult call_stack::set_limit(std::size_t bytes) {
  const CUresult result = driver.cuCtxSetLimit(CU_LIMIT_STACK_SIZE, bytes);
  if (result == CUDA_SUCCESS) limit_in_doubt = bytes;
  return result;
}

void call_stack::make_room(bool is_unbounded, std::size_t frame_bytes) {
  const std::optional<std::uint32_t> asked = runtime::the_settings().gpu_stack_bytes;
  if (!asked && !is_unbounded) return;
  const std::lock_guard lock(mutex_);
  const std::size_t limit = limit_in_doubt = current_limit();

  if (asked) {
    const CUresult result = limit == *asked ? CUDA_SUCCESS : set_limit(*asked);
    if (result == CUDA_SUCCESS) return;
    throw support::error(sycl::errc::memory_allocation, "COHORT_GPU_STACK=", *asked, " takes ",
                         *asked * resident_items() >> 20, " MiB on ", gpu_.facts.name,
                         ", and its driver refuses: ", error_text(result), ". Ask for less");
  }
  if (allowance_ == 0) {
    const std::size_t affordable = std::min(gpu_.facts.global_mem_size / 16, free_bytes() / 4);
    allowance_ = std::clamp<std::size_t>(affordable / resident_items() / 256 * 256, 256, usual_allowance);
  }
  // If the driver refuses, the kernel may still fit.
  if (limit >= frame_bytes + allowance_ || set_limit(frame_bytes + allowance_) != CUDA_SUCCESS) return;
  if (limit_before_ == 0) limit_before_ = limit;
}

bool call_stack::yield_to_allocation(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  const std::size_t free = free_bytes();
  std::size_t limit = 0;
  if (limit_before_ == 0 || bytes <= free || bytes > gpu_.facts.global_mem_size ||
      driver.cuCtxGetLimit(&limit, CU_LIMIT_STACK_SIZE) != CUDA_SUCCESS)
    return false;
  // Only as much as is missing, and a little for the driver's rounding.
  const std::size_t cut = ((bytes - free) / resident_items() / 256 + 2) * 256;
  if (limit + 256 < limit_before_ + cut) return false;
  allowance_ = 256;
  return set_limit(std::max(limit_before_, limit - std::min(limit, cut))) == CUDA_SUCCESS;
}

std::string stack_advice(CUresult result) {
  const std::size_t limit = limit_in_doubt;
  const bool is_fault = result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_HARDWARE_STACK_ERROR ||
                        result == CUDA_ERROR_INVALID_ADDRESS_SPACE || result == CUDA_ERROR_LAUNCH_FAILED;
  if (limit == 0 || !is_fault) return {};
  return support::text(
      ". A kernel that recurses or calls into another file may have overflowed its stack of ", limit,
      " bytes: set COHORT_GPU_STACK to more");
}

}  // namespace cohort::cuda
