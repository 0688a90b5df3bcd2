// The end of a command in an OpenCL queue, and where that queue's failures go.
#pragma once

#include <atomic>
#include <mutex>

#include "backends/opencl/opencl_device.hpp"
#include "runtime/error_log.hpp"

namespace cohort::opencl {

/// A queue's events share it, and may outlive the queue.
class failure_watch {
 public:
  failure_watch(opencl_device& runner, std::shared_ptr<runtime::error_log> errors);
  failure_watch(const failure_watch&) = delete;
  failure_watch& operator=(const failure_watch&) = delete;
  ~failure_watch() { device.release(sycl::usm::alloc::host, report); }

  /// For a command that has ended with that status: logs what went wrong, if anything did.
  void look(cl_int status);

  opencl_device& device;
  target::spirv::fault_report* const report;

 private:
  std::shared_ptr<runtime::error_log> errors_;
  std::mutex mutex_;
};

class command_end final : public runtime::device_event {
 public:
  command_end(std::shared_ptr<failure_watch> watch, cl_command_queue queue,
              const runtime::device_events& after, bool is_profiled);

  /// While the command is made: puts a step behind its earlier ones. `enqueue` takes the last three arguments
  /// of a clEnqueue function, and its result is returned.
  template <class Enqueue>
  cl_int try_step(const Enqueue& enqueue) {
    cl_event made = nullptr;
    const cl_int result =
        enqueue(static_cast<cl_uint>(awaited_.size()), awaited_.empty() ? nullptr : awaited_.data(), &made);
    if (result != CL_SUCCESS) return result;
    (first_ ? last_ : first_).reset(made);
    awaited_.clear();
    return result;
  }
  /// Likewise for a step that only waits.
  void add_marker();
  /// The copy lasts until the command has ended.
  const void* keep(const void* bytes, std::size_t count);
  bool has_steps() const { return first_ != nullptr; }

  void wait() override;
  bool is_done() override;
  std::pair<std::uint64_t, std::uint64_t> times() override;

  cl_command_queue const queue;  // NOLINT(misc-misplaced-const): valid while the command is made.

 private:
  cl_event handle() const { return (last_ ? last_ : first_).get(); }
  cl_int status() const;
  void note_end(cl_int status);

  std::shared_ptr<failure_watch> watch_;
  std::vector<cl_event> awaited_;
  owned<cl_event> first_;
  owned<cl_event> last_;  ///< Null if it has only one step.
  std::vector<std::byte> kept_;
  std::once_flag is_noted_;
  std::atomic<bool> has_ended_ = false;
  std::uint64_t enqueue_time_ = 0;
  std::uint64_t host_minus_device_ = 0;
};

}  // namespace cohort::opencl
