#include "backends/cuda/cuda_executor.hpp"

#include <algorithm>

#include "backends/cuda/captures.hpp"
#include "backends/cuda/transfers.hpp"
#include "runtime/commands/queue.hpp"
#include "runtime/host_threads.hpp"

namespace cohort::cuda {
namespace {

using sycl::detail::operation;
using sycl::detail::operation_kind;

constexpr std::size_t out_of_order_streams = 4;

/// The most blocks that a grid may have along each axis, on every GPU that Cohort supports.
constexpr std::size_t grid_limit[3] = {INT32_MAX, 65535, 65535};

void launch_part(CUfunction function, void* captures, const operation& work, runtime::launch_plan& plan,
                 const std::size_t (&first)[3], CUstream handle) {
  const auto narrow = [](std::size_t checked) { return static_cast<unsigned>(checked); };
  target::launch_part& part = plan.info.part;
  part.row_groups = plan.groups[0];
  part.plane_groups = plan.groups[0] * plan.groups[1];
  part.all_groups = plan.group_count();
  part.first_linear_group = first[2] * part.plane_groups + first[1] * part.row_groups + first[0];
  unsigned grid[3];
  for (int axis = 0; axis < 3; ++axis) {
    grid[axis] = narrow(std::min(plan.groups[axis] - first[axis], grid_limit[axis]));
    part.first_group[axis] = narrow(first[axis]);
    part.group_count[axis] = narrow(plan.groups[axis]);
    part.first_index[axis] = first[axis] * plan.local[axis];
    part.indices_left[axis] = plan.info.extent[axis] - part.first_index[axis];
  }
  part.first_id = part.first_index[0] + plan.info.offset[0];
  void* arguments[] = {&plan.info, captures};
  const auto call = [&](auto launcher, auto... extra) {
    return launcher(function, grid[0], grid[1], grid[2], narrow(plan.local[0]), narrow(plan.local[1]),
                    narrow(plan.local[2]), narrow(work.launch.local_memory_bytes), handle, arguments,
                    extra...);
  };
  check(plan.info.root != nullptr ? call(driver.cuLaunchCooperativeKernel)
                                  : call(driver.cuLaunchKernel, nullptr),
        "launching a kernel");
}

/// Work-groups wait for each other only under use_root_sync, where they are few. So a launch that is too
/// large for one grid can run as several, one after another.
void launch(cuda_device& gpu, const operation& work, runtime::launch_plan& plan, CUstream handle) {
  const loaded_kernel& kernel = gpu.load(*work.launch.kernel);
  void* captures = work.payload.get();
  std::vector<std::byte> moved;
  if (const target::capture_move* const moves = kernel.code->captures) {
    moved = rearranged(captures, moves);
    captures = moved.data();
  }
  // The twin may need more registers.
  const bool takes_twin = plan.group_size() <= kernel.disjoint.resources.max_work_group_size &&
                          gpu.allocations.are_disjoint(kernel.code->pointers, captures);
  CUfunction function = (takes_twin ? kernel.disjoint : kernel.general).handle;
  for (std::size_t z = 0; z < plan.groups[2]; z += grid_limit[2]) {
    for (std::size_t y = 0; y < plan.groups[1]; y += grid_limit[1]) {
      for (std::size_t x = 0; x < plan.groups[0]; x += grid_limit[0])
        launch_part(function, captures, work, plan, {x, y, z}, handle);
    }
  }
}

/// A work-group that hands on its result keeps its place for about a microsecond. After two waves of those,
/// a second launch that gathers the results costs less.
void launch_reducing(cuda_device& gpu, const operation& work, runtime::launch_plan& plan, CUstream handle) {
  constexpr std::size_t items_in_two_waves = 2 * 2048;
  constexpr std::size_t least_footprint = 64;  // A multiprocessor holds 32 work-groups at most.
  const std::size_t groups = plan.group_count();
  const std::size_t units = gpu.facts.max_compute_units;
  sycl::detail::reduction_scratch& scratch = *work.launch.scratch;
  scratch.leaves_results =
      work.launch.kind == sycl::detail::launch_kind::nd_range &&
      groups * std::max(plan.group_size(), least_footprint) >= units * items_in_two_waves;
  launch(gpu, work, plan, handle);
  if (!scratch.leaves_results) return;

  auto* const left = static_cast<std::byte*>(scratch.partials);
  scratch = {scratch.counters, left + groups * work.launch.partial_bytes, false, left, groups};
  runtime::launch_plan gathering = plan;
  gathering.groups[0] = std::min(groups / (4 * plan.group_size()) + 1, 4 * units);
  gathering.groups[1] = gathering.groups[2] = 1;
  gathering.info.timeline = {};
  launch(gpu, work, gathering, handle);
}

}  // namespace

cuda_executor::cuda_executor(cuda_device& gpu, runtime::queue_options options,
                             const std::shared_ptr<runtime::error_log>& errors)
    : gpu_(gpu), streams_(options.in_order ? 1 : out_of_order_streams) {
  require_own_driver();
  const context_scope scope(gpu.context());
  gpu.stock_streams();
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

void cuda_executor::enqueue(const operation& work, runtime::launch_plan& plan, stream& chosen,
                            CUstream handle) {
  if (work.kind == operation_kind::kernel) {
    gpu_.results.before_launch(work, gpu_.handle());
    chosen.prepare(plan.info, *work.launch.kernel);
    if (work.launch.scratch == nullptr) return launch(gpu_, work, plan, handle);
    chosen.provide(*work.launch.scratch, plan.group_count(), work.launch.partial_bytes);
    return launch_reducing(gpu_, work, plan, handle);
  }
  enqueue_transfer(work, gpu_, handle);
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
  stream& chosen = choose_stream(*ready);
  ready->settle(
      chosen.add(ready->after, [&](CUstream handle) { enqueue(ready->work, ready->plan, chosen, handle); }));
}

void cuda_executor::start_directly(const operation& work, runtime::launch_plan& plan) {
  require_own_driver();
  stream& chosen = *streams_.front();
  chosen.add_without_event([&](CUstream handle) { enqueue(work, plan, chosen, handle); });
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
