#include "backends/opencl/launches.hpp"

#include <algorithm>

#include "runtime/captures.hpp"

namespace cohort::opencl {
namespace {

/// A flat launch has a whole work-group along its first axis.
bool has_wide_ids(const runtime::launch_plan& plan) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t ids = plan.groups[axis] * (axis == 0 ? plan.group_size() : plan.local[axis]);
    if (ids > narrow_id_bound || plan.info.offset[axis] > narrow_id_bound - ids) return true;
  }
  return false;
}

}  // namespace

void enqueue_kernel(const sycl::detail::operation& work, const runtime::launch_plan& plan,
                    failure_watch& watch, command_end& end) {
  const runtime::kernel_record& record = *work.launch.kernel;
  const built_kernel& kernel = watch.device.kernels.load(record, has_wide_ids(plan));
  target::spirv::launch launch{{watch.report, &kernel},  plan.info,           {},
                               record.demands.root_sync, watch.device.bounds, nullptr};
  std::size_t local[3];
  std::size_t global[3];
  for (int axis = 0; axis < 3; ++axis) {
    launch.local_size[axis] = static_cast<std::uint32_t>(plan.local[axis]);
    local[axis] = !kernel.is_flat ? plan.local[axis] : axis == 0 ? plan.group_size() : 1;
    global[axis] = plan.groups[axis] * local[axis];
  }
  std::span captures(static_cast<const std::byte*>(work.payload.get()), record.entry_bytes);
  std::vector<std::byte> moved;
  if (kernel.captures != nullptr) captures = moved = runtime::rearranged(captures.data(), kernel.captures);

  const bool has_own_shape = !kernel.is_flat || work.launch.dimensions == 1;
  const char* const doing = "launching a kernel";
  owned<cl_mem> in_memory;  // The driver keeps it until the kernel has ended.
  cl_mem buffer = nullptr;
  if (kernel.has_captures_in_memory) {
    cl_int result = CL_SUCCESS;
    buffer = loader.clCreateBuffer(watch.device.driver.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                   captures.size(), const_cast<std::byte*>(captures.data()), &result);
    in_memory.reset(buffer);
    check(result, doing);
    captures = std::as_bytes(std::span(&buffer, 1));
  }
  cl_kernel handle = kernel.handle.get();
  const std::lock_guard lock(kernel.arguments_mutex);
  check(loader.clSetKernelArg(handle, 0, sizeof launch, &launch), doing);
  check(loader.clSetKernelArg(handle, 1, captures.size(), captures.data()), doing);
  check(loader.clSetKernelArg(
            handle, 2,
            std::max<std::size_t>(work.launch.local_memory_bytes + watch.device.local_padding(), 1), nullptr),
        doing);
  check(end.try_step([&](auto... events) {
    return loader.clEnqueueNDRangeKernel(end.queue, handle, work.launch.dimensions,
                                         has_own_shape ? plan.info.offset : nullptr, global, local,
                                         events...);
  }),
        doing);
}

}  // namespace cohort::opencl
