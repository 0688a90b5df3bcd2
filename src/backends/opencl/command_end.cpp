#include "backends/opencl/command_end.hpp"

#include <algorithm>
#include <cohort/target/location.hpp>
#include <utility>

#include "runtime/kernel_text.hpp"
#include "support/text.hpp"

namespace cohort::opencl {

using target::spirv::fault_report;

failure_watch::failure_watch(opencl_device& runner, std::shared_ptr<runtime::error_log> errors)
    : device(runner),
      report(static_cast<fault_report*>(runner.allocate(sycl::usm::alloc::host, sizeof(fault_report)))),
      errors_(std::move(errors)) {
  if (report == nullptr)
    throw support::error(sycl::errc::memory_allocation, runner.facts.name,
                         " has no memory left for a queue's own use. Free some");
  *report = {};
}

void failure_watch::look(cl_int status) {
  const auto log = [this](sycl::errc code, const auto&... parts) {
    errors_->add(std::make_exception_ptr(support::error(code, parts...)));
  };
  if (status < 0) {
    log(sycl::errc::kernel, "a command failed on ", device.facts.name, ": ", error_text(status),
        ". Find the cause in a debugger with COHORT_DEVICE=sim:intel");
  }
  const std::atomic_ref message(report->message);
  if (message.load() == target::spirv::no_fault) return;
  const std::lock_guard lock(mutex_);
  // A kernel that still runs may have written only half of its report. Its own end will tell.
  const auto* const kernel = static_cast<const built_kernel*>(std::atomic_ref(report->kernel).load());
  const std::uint64_t key =
      kernel == nullptr ? target::spirv::no_fault : message.exchange(target::spirv::no_fault);
  if (key == target::spirv::no_fault) return;
  const bool lacks_root_sync = key == target::spirv::root_sync_missing;
  log(lacks_root_sync ? sycl::errc::invalid : sycl::errc::kernel, "kernel ",
      runtime::kernel_name(*kernel->record), ": ",
      lacks_root_sync ? runtime::root_sync_missing : kernel->message(key));
}

command_end::command_end(std::shared_ptr<failure_watch> watch, cl_command_queue in,
                         const runtime::device_events& after, bool is_profiled)
    : device_event(watch->device), queue(in), watch_(std::move(watch)) {
  for (const auto& each : after) {
    // A command that waited for a failed one would be dropped.
    if (const auto& earlier = static_cast<const command_end&>(*each); !earlier.has_ended_)
      awaited_.push_back(earlier.handle());
  }
  if (!is_profiled) return;
  cl_ulong on_device = 0;
  cl_ulong of_driver = 0;
  check(loader.clGetDeviceAndHostTimer(watch_->device.handle, &on_device, &of_driver),
        "reading the device's clock");
  enqueue_time_ = target::device_clock();
  host_minus_device_ = enqueue_time_ - on_device;
}

void command_end::add_marker() {
  check(try_step([&](auto... events) { return loader.clEnqueueMarkerWithWaitList(queue, events...); }),
        "ordering two commands");
}

const void* command_end::keep(const void* bytes, std::size_t count) {
  if (kept_.empty())
    kept_.assign(static_cast<const std::byte*>(bytes), static_cast<const std::byte*>(bytes) + count);
  return kept_.data();
}

cl_int command_end::status() const {
  return ask<cl_int>(loader.clGetEventInfo, handle(), cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS});
}

void command_end::note_end(cl_int status) {
  std::call_once(is_noted_, [&] { watch_->look(status); });
  has_ended_ = true;
}

void command_end::wait() {
  if (has_ended_ || loader.is_of_parent) return;
  cl_event own = handle();
  note_end(loader.clWaitForEvents(1, &own) == CL_SUCCESS ? CL_COMPLETE : status());
}

bool command_end::is_done() {
  if (has_ended_ || loader.is_of_parent) return true;
  if (const cl_int now = status(); now <= CL_COMPLETE) note_end(now);
  return has_ended_;
}

std::pair<std::uint64_t, std::uint64_t> command_end::times() {
  require_own_driver();
  const auto time_of = [this](cl_event step, cl_profiling_info which) {
    cl_ulong on_device = 0;
    check(loader.clGetEventProfilingInfo(step, which, sizeof on_device, &on_device, nullptr),
          "asking for a command's times");
    return std::max(enqueue_time_, on_device + host_minus_device_);
  };
  const std::uint64_t start = time_of(first_.get(), CL_PROFILING_COMMAND_START);
  return {start, std::max(start, time_of(handle(), CL_PROFILING_COMMAND_END))};
}

}  // namespace cohort::opencl
