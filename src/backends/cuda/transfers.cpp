#include "backends/cuda/transfers.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/device_globals.hpp"

namespace cohort::cuda {
namespace {

using sycl::detail::operation;
using sycl::detail::operation_kind;

/// The driver's own fill takes patterns that repeat within an aligned word. This is its size, or zero.
std::size_t fill_word_bytes(const operation& work, CUdeviceptr start) {
  const auto* const pattern = static_cast<const unsigned char*>(work.payload.get());
  const std::size_t size = work.pattern_bytes;
  for (const std::size_t period : {4U, 1U, 2U}) {
    if (size % period == 0 && start % period == 0 && std::equal(pattern + period, pattern + size, pattern))
      return period;
  }
  return 0;
}

/// It is only for the driver's own memory.
CUresult fill_with_words(const operation& work, CUdeviceptr start, std::size_t bytes, CUstream handle) {
  std::uint32_t word = 0;
  std::memcpy(&word, work.payload.get(), std::min(work.pattern_bytes, sizeof word));
  switch (fill_word_bytes(work, start)) {
    case 4: return driver.cuMemsetD32Async(start, word, bytes / 4, handle);
    case 2: return driver.cuMemsetD16Async(start, static_cast<unsigned short>(word), bytes / 2, handle);
    case 1: return driver.cuMemsetD8Async(start, static_cast<unsigned char>(word), bytes, handle);
    default: return CUDA_ERROR_INVALID_VALUE;
  }
}

void fill(const operation& work, cuda_device& gpu, CUdeviceptr start, std::size_t bytes, CUstream handle) {
  const CUresult result = fill_with_words(work, start, bytes, handle);
  if (result != CUDA_ERROR_INVALID_VALUE) return check(result, "a fill");

  const std::size_t size = work.pattern_bytes;
  if (bytes >= pattern_filler::least_bytes && size <= pattern_filler::longest_pattern &&
      gpu.allocations.holds(start))
    return gpu.filler.fill(start, bytes, {static_cast<const std::byte*>(work.payload.get()), size}, handle);

  // Any other pattern doubles itself. The driver has read pageable memory by the time it returns.
  check(driver.cuMemcpyAsync(start, device_address(work.payload.get()), size, handle), "a fill");
  for (std::size_t done = size; done < bytes; done *= 2) {
    check(driver.cuMemcpyAsync(start + done, start, std::min(done, bytes - done), handle), "a fill");
  }
}

void copy_rows(const sycl::detail::strided_rows& rows, CUstream handle) {
  CUDA_MEMCPY2D copy{};  // NOLINT(bugprone-invalid-enum-default-initialization): both are set next.
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
  copy.srcDevice = device_address(rows.source);
  copy.dstDevice = device_address(rows.destination);
  copy.srcPitch = rows.source_pitch;
  copy.dstPitch = rows.destination_pitch;
  copy.WidthInBytes = rows.bytes;
  copy.Height = rows.count;
  if (rows.count > 1 && driver.cuMemcpy2DAsync(&copy, handle) == CUDA_SUCCESS) return;
  // The driver refuses some pitches.
  for (std::size_t row = 0; row < rows.count; ++row) {
    check(driver.cuMemcpyAsync(copy.dstDevice + row * copy.dstPitch, copy.srcDevice + row * copy.srcPitch,
                               rows.bytes, handle),
          "a copy");
  }
}

void fill_rows(const operation& work, cuda_device& gpu, const sycl::detail::strided_rows& rows,
               CUstream handle) {
  fill(work, gpu, device_address(rows.destination), rows.bytes, handle);
  const std::size_t pitch = rows.destination_pitch;
  for (std::size_t done = 1; done < rows.count; done *= 2) {
    copy_rows({rows.destination + done * pitch, rows.destination, rows.bytes,
               std::min(done, rows.count - done), pitch, pitch},
              handle);
  }
}

/// Only managed memory moves, and only if the GPU pages on demand. Otherwise a prefetch has nothing to do.
void prefetch(const operation& work, const cuda_device& gpu, CUstream handle) {
  const CUdeviceptr start = device_address(work.source);
  unsigned is_managed = 0;
  driver.cuPointerGetAttribute(&is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, start);
  // It is a hint, so no refusal matters.
  if (is_managed != 0) driver.cuMemPrefetchAsync(start, work.bytes, gpu.handle(), handle);
}

bool is_pageable(const void* address, cuda_device& gpu) {
  if (gpu.allocations.holds(device_address(address)) || runtime::device_global_holding(address) != nullptr)
    return false;
  const context_scope scope(gpu.context());
  unsigned is_managed = 0;
  return driver.cuPointerGetAttribute(&is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                      device_address(address)) == CUDA_ERROR_INVALID_VALUE;
}

}  // namespace

bool copies_to_pageable_memory(const operation& copy, cuda_device& gpu) {
  if (!copy.rows.empty()) return is_pageable(copy.rows.front().destination, gpu);
  return copy.bytes != 0 && is_pageable(copy.destination, gpu);
}

bool can_be_captured(const operation& work, cuda_device& gpu) {
  if (!work.rows.empty()) return false;  // A pitch that the driver refuses would end the capture.
  if (work.kind == operation_kind::copy)
    return !is_pageable(work.destination, gpu) && !is_pageable(work.source, gpu);
  return work.kind == operation_kind::fill && fill_word_bytes(work, device_address(work.destination)) != 0 &&
         !is_pageable(work.destination, gpu);
}

void enqueue_transfer(const operation& work, cuda_device& gpu, CUstream handle) {
  for (const sycl::detail::strided_rows& rows : work.rows)
    work.kind == operation_kind::fill ? fill_rows(work, gpu, rows, handle) : copy_rows(rows, handle);
  if (work.bytes == 0) return;
  if (work.kind == operation_kind::copy) {
    check(driver.cuMemcpyAsync(device_address(gpu.globals.address_for(work.destination)),
                               device_address(gpu.globals.address_for(work.source)), work.bytes, handle),
          "a copy");
  }
  if (work.kind == operation_kind::fill)
    fill(work, gpu, device_address(work.destination), work.bytes, handle);
  if (work.kind == operation_kind::prefetch) prefetch(work, gpu, handle);
}

}  // namespace cohort::cuda
