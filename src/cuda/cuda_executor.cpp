#include "cuda/cuda_executor.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/host_threads.hpp"
#include "runtime/queue.hpp"

namespace cohort::cuda {
namespace {

using sycl::detail::operation;
using sycl::detail::operation_kind;

constexpr std::size_t out_of_order_streams = 4;

void launch(CUfunction function, const operation& work, runtime::launch_plan& plan, CUstream handle) {
  const auto narrow = [](std::size_t checked) { return static_cast<unsigned>(checked); };
  void* arguments[] = {&plan.info, work.payload.get()};
  const auto call = [&](auto launcher, auto... extra) {
    return launcher(function, narrow(plan.groups[0]), narrow(plan.groups[1]), narrow(plan.groups[2]),
                    narrow(plan.local[0]), narrow(plan.local[1]), narrow(plan.local[2]),
                    narrow(work.launch.local_memory_bytes), handle, arguments, extra...);
  };
  check(plan.info.root != nullptr ? call(driver.cuLaunchCooperativeKernel)
                                  : call(driver.cuLaunchKernel, nullptr),
        "launching a kernel");
}

void fill(const operation& work, CUdeviceptr start, std::size_t bytes, CUstream handle) {
  const std::size_t size = work.pattern_bytes;
  std::uint32_t word = 0;
  std::memcpy(&word, work.payload.get(), std::min(size, sizeof word));
  CUresult result = CUDA_ERROR_NOT_SUPPORTED;
  if (size == 1) result = driver.cuMemsetD8Async(start, static_cast<unsigned char>(word), bytes, handle);
  if (size == 2 && start % 2 == 0) {
    result = driver.cuMemsetD16Async(start, static_cast<unsigned short>(word), bytes / 2, handle);
  }
  if (size == 4 && start % 4 == 0) result = driver.cuMemsetD32Async(start, word, bytes / 4, handle);
  if (result != CUDA_ERROR_NOT_SUPPORTED) return check(result, "a fill");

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

void fill_rows(const operation& work, const sycl::detail::strided_rows& rows, CUstream handle) {
  fill(work, device_address(rows.destination), rows.bytes, handle);
  const std::size_t pitch = rows.destination_pitch;
  for (std::size_t done = 1; done < rows.count; done *= 2) {
    copy_rows({rows.destination + done * pitch, rows.destination, rows.bytes,
               std::min(done, rows.count - done), pitch, pitch},
              handle);
  }
}

/// Only managed memory moves. For any other, a prefetch has nothing to do.
void prefetch(const operation& work, CUdevice gpu, CUstream handle) {
  unsigned is_managed = 0;
  driver.cuPointerGetAttribute(&is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, device_address(work.source));
  if (is_managed == 0) return;
  check(driver.cuMemPrefetchAsync(device_address(work.source), work.bytes, gpu, handle), "a prefetch");
}

}  // namespace

cuda_executor::cuda_executor(cuda_device& gpu, runtime::queue_options options,
                             const std::shared_ptr<runtime::error_log>& errors)
    : gpu_(gpu), streams_(options.in_order ? 1 : out_of_order_streams) {
  for (auto& each : streams_) each = std::make_shared<stream>(gpu, errors, options.profiling);
}

/// Behind a dependency if it can, since that needs no event; otherwise each in turn.
stream& cuda_executor::choose_stream(const runtime::command& ready) {
  if (streams_.size() == 1 || is_shared_) return *streams_.front();
  for (const auto& each : streams_) {
    if (!ready.after.empty() && each->ends_with(ready.after.back().get())) return *each;
  }
  return *streams_[next_stream_++ % streams_.size()];
}

void cuda_executor::enqueue(const operation& work, runtime::launch_plan& plan, stream& lane,
                            CUstream handle) {
  if (work.kind == operation_kind::kernel) {
    lane.prepare(plan.info, *work.launch.kernel);
    if (work.launch.scratch != nullptr)
      lane.provide(*work.launch.scratch, plan.group_count(), work.launch.partial_bytes);
    launch(gpu_.load(*work.launch.kernel).function, work, plan, handle);
  }
  for (const sycl::detail::strided_rows& rows : work.rows)
    work.kind == operation_kind::fill ? fill_rows(work, rows, handle) : copy_rows(rows, handle);
  if (work.bytes == 0) return;
  if (work.kind == operation_kind::copy) {
    check(driver.cuMemcpyAsync(gpu_.modules.address_for(work.destination),
                               gpu_.modules.address_for(work.source), work.bytes, handle),
          "a copy");
  }
  if (work.kind == operation_kind::fill) fill(work, device_address(work.destination), work.bytes, handle);
  if (work.kind == operation_kind::prefetch) prefetch(work, gpu_.handle(), handle);
}

void cuda_executor::start(std::shared_ptr<runtime::command> ready) {
  std::shared_ptr<runtime::device_event> end;
  try {
    if (ready->work.kind == operation_kind::barrier) {
      for (const auto& each : streams_) ready->after.push_back(each->add({}, [](CUstream) {}));
    }
    stream& lane = choose_stream(*ready);
    end = lane.add(ready->after, [&](CUstream handle) { enqueue(ready->work, ready->plan, lane, handle); });
  } catch (...) {
    ready->owner->errors->add(std::current_exception());
    ready->begin_running();
  }
  ready->settle(std::move(end));
}

void cuda_executor::start_directly(const operation& work, runtime::launch_plan& plan) {
  stream& lane = *streams_.front();
  lane.add_without_event([&](CUstream handle) { enqueue(work, plan, lane, handle); });
}

void* cuda_executor::share_stream() {
  // A CUDA library works in its thread's current context.
  CUcontext current = nullptr;
  driver.cuCtxGetCurrent(&current);
  if (current == nullptr || runtime::is_runtime_thread) driver.cuCtxSetCurrent(gpu_.context());
  if (!is_shared_.exchange(true)) {
    std::vector<std::shared_ptr<runtime::device_event>> ends;
    ends.reserve(streams_.size());
    for (const auto& each : streams_) ends.push_back(each->add({}, [](CUstream) {}));
    streams_.front()->add(ends, [](CUstream) {});
  }
  return streams_.front()->handle();
}

void cuda_executor::drain() {
  for (const auto& each : streams_) each->synchronize();
}

}  // namespace cohort::cuda
