#include "backends/cuda/cuda_executor.hpp"

#include <algorithm>

#include "backends/cuda/captured_graph.hpp"
#include "backends/cuda/transfers.hpp"
#include "runtime/commands/queue.hpp"
#include "runtime/host_threads.hpp"

namespace cohort::cuda {
namespace {

using sycl::detail::operation;
using sycl::detail::operation_kind;

constexpr std::size_t out_of_order_streams = 4;
/// About 15 µs.
constexpr std::size_t briefly_copied_bytes = 64 << 10;

/// Inside the stream's add().
void enqueue_work(const operation& work, runtime::launch_plan& plan, cuda_device& gpu, stream& chosen) {
  if (work.kind == operation_kind::kernel) return enqueue_kernel(work, plan, gpu, launch_site::in(chosen));
  if (work.kind != operation_kind::graph) return enqueue_transfer(work, gpu, chosen.handle());
  const auto& [graph, steps] = *static_cast<const runtime::graph_launch*>(work.payload.get());
  static_cast<captured_graph&>(*graph).launch(steps, chosen);
}

}  // namespace

cuda_executor::cuda_executor(cuda_device& gpu, runtime::queue_options options,
                             const std::shared_ptr<runtime::error_log>& errors)
    : gpu_(gpu), streams_(options.in_order ? 1 : out_of_order_streams) {
  require_own_driver();
  const context_scope scope(gpu.context());
  gpu.stock_streams();
  gpu.launcher.prepare();
  if (options.profiling) gpu.clock.recent_anchor();
  for (auto& each : streams_) each = std::make_shared<stream>(gpu, errors, options.profiling);
}

/// Behind a dependency if it can, since that needs no event; otherwise an idle one, or each in turn.
stream& cuda_executor::choose_stream(const runtime::command& ready) {
  if (streams_.size() == 1 || is_shared_) return *streams_.front();
  for (const auto& each : streams_) {
    if (!ready.after.empty() && !each->is_idle() && each->ends_with(ready.after.back().get())) return *each;
  }
  const auto idle = std::ranges::find_if(streams_, &stream::is_idle);
  return idle != streams_.end() ? **idle : *streams_[next_stream_++ % streams_.size()];
}

runtime::device_events cuda_executor::ends_of_streams() {
  runtime::device_events ends;
  for (const auto& each : streams_) {
    if (!each->is_idle()) ends.push_back(each->add({}, [](CUstream) {}));
  }
  return ends;
}

void cuda_executor::enqueue(runtime::command& ready) {
  stream& chosen = choose_stream(ready);
  ready.settle(
      chosen.add(ready.after, [&](CUstream) { enqueue_work(ready.work, ready.plan, gpu_, chosen); }));
}

/// The driver returns from a copy to pageable memory only when that has ended.
bool cuda_executor::would_block(const runtime::command& ready) {
  if (ready.work.kind != operation_kind::copy) return false;
  const bool is_brief = ready.work.rows.empty() && ready.work.bytes <= briefly_copied_bytes &&
                        ready.after.empty() && choose_stream(ready).is_idle();
  return !is_brief && copies_to_pageable_memory(ready.work, gpu_);
}

void cuda_executor::start(std::shared_ptr<runtime::command> ready) {
  require_own_driver();
  if (const operation& work = ready->work; work.kind == operation_kind::native_command) {
    native_queue();
    return ready->settle(
        streams_.front()->add_native_work(ready->after, [&] { work.run_host_task(work.payload.get()); }));
  }
  if (ready->work.kind == operation_kind::barrier) {
    for (auto& each : ends_of_streams()) ready->after.push_back(std::move(each));
  }
  if (!would_block(*ready)) return enqueue(*ready);
  ready->start_later([this, &ready = *ready](bool is_awaited) {
    // Not under the stream's lock, which the program may need meanwhile.
    if (!is_awaited) {
      for (const auto& each : ready.after) each->wait();
      if (streams_.size() == 1) drain();
    }
    enqueue(ready);
  });
}

std::shared_ptr<runtime::device_event> cuda_executor::start_directly(const operation& kernel,
                                                                     runtime::launch_plan& plan,
                                                                     bool wants_event) {
  require_own_driver();
  stream& chosen = *streams_.front();
  const auto launch = [&](CUstream) { enqueue_work(kernel, plan, gpu_, chosen); };
  if (wants_event) return chosen.add({}, launch);
  chosen.add_without_event(launch);
  return nullptr;
}

std::uintptr_t cuda_executor::native_queue() {
  require_own_driver();
  // A CUDA library works in its thread's current context.
  CUcontext current = nullptr;
  driver.cuCtxGetCurrent(&current);
  if (current == nullptr || support::is_runtime_thread) driver.cuCtxSetCurrent(gpu_.context());
  if (!is_shared_.exchange(true)) streams_.front()->add(ends_of_streams(), [](CUstream) {});
  return reinterpret_cast<std::uintptr_t>(streams_.front()->share());
}

bool cuda_executor::is_drained() { return std::ranges::all_of(streams_, &stream::has_ended); }

void cuda_executor::drain() {
  for (const auto& each : streams_) each->synchronize();
}

}  // namespace cohort::cuda
