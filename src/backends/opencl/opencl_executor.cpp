#include "backends/opencl/opencl_executor.hpp"

#include "backends/opencl/launches.hpp"
#include "backends/opencl/transfers.hpp"
#include "runtime/commands/command.hpp"
#include "support/text.hpp"

namespace cohort::opencl {

using sycl::detail::operation;
using sycl::detail::operation_kind;

opencl_executor::opencl_executor(opencl_device& device, runtime::queue_options options,
                                 const std::shared_ptr<runtime::error_log>& errors)
    : device_(device),
      is_profiled_(options.profiling),
      queue_(device.new_queue(options.profiling)),
      watch_(std::make_shared<failure_watch>(device, errors)),
      scratch_(device.scratch) {}

opencl_executor::~opencl_executor() {
  if (loader.is_of_parent) scratch_.abandon();
  drain();
  if (root_scratch_ != nullptr) device_.release(sycl::usm::alloc::device, root_scratch_);
}

void opencl_executor::start(std::shared_ptr<runtime::command> ready) {
  ready->settle(add(ready->work, ready->plan, ready->after));
}

std::shared_ptr<runtime::device_event> opencl_executor::start_directly(const operation& kernel,
                                                                       runtime::launch_plan& plan,
                                                                       bool wants_event) {
  std::shared_ptr<command_end> end = add(kernel, plan, {});
  return wants_event ? end : nullptr;
}

std::shared_ptr<command_end> opencl_executor::add(const operation& work, runtime::launch_plan& plan,
                                                  const runtime::device_events& after) {
  require_own_driver();
  auto end = std::make_shared<command_end>(watch_, queue_.get(), after, is_profiled_);
  try {
    if (work.kind == operation_kind::kernel) {
      add_kernel(work, plan, *end);
    } else if (work.kind == operation_kind::native_command) {
      end->add_marker();
      work.run_host_task(work.payload.get());
      end->add_marker();
    } else {
      enqueue_transfer(work, device_, *end);
    }
    if (!end->has_steps()) end->add_marker();
    loader.clFlush(queue_.get());
  } catch (...) {
    if (end->has_steps()) end->wait();  // They may read what it keeps.
    throw;
  }
  const std::lock_guard lock(mutex_);
  forget_ended();
  running_.push_back(end);
  return end;
}

void opencl_executor::add_kernel(const operation& work, runtime::launch_plan& plan, command_end& end) {
  const bool has_root_sync = work.launch.kernel->demands.root_sync;
  if (work.launch.scratch == nullptr && !has_root_sync) return enqueue_kernel(work, plan, *watch_, end);
  const std::lock_guard lock(scratch_mutex_);
  if (work.launch.scratch != nullptr) scratch_.provide(work.launch, plan.group_count());
  if (has_root_sync && root_scratch_ == nullptr) {
    root_scratch_ = device_.allocate(sycl::usm::alloc::device, 2 * target::max_root_value_bytes);
    if (root_scratch_ == nullptr)
      throw support::error(sycl::errc::memory_allocation, device_.facts.name,
                           " has no memory left for the root group. Free some");
  }
  plan.info.root_scratch = static_cast<std::byte*>(root_scratch_);
  enqueue_kernel(work, plan, *watch_, end);
}

void opencl_executor::forget_ended() {
  while (!running_.empty() && running_.front()->is_done()) running_.pop_front();
}

void opencl_executor::drain() {
  if (loader.is_of_parent) return;
  loader.clFinish(queue_.get());
  const std::lock_guard lock(mutex_);
  forget_ended();
}

bool opencl_executor::is_drained() {
  if (loader.is_of_parent) return true;
  const std::lock_guard lock(mutex_);
  forget_ended();
  return running_.empty();
}

std::uintptr_t opencl_executor::native_queue() {
  require_own_driver();
  return reinterpret_cast<std::uintptr_t>(queue_.get());
}

}  // namespace cohort::opencl
