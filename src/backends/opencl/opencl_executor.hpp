// Puts one queue's commands into an OpenCL queue.
#pragma once

#include <deque>

#include "backends/opencl/command_end.hpp"

namespace cohort::opencl {

class opencl_executor final : public runtime::executor {
 public:
  opencl_executor(opencl_device& device, runtime::queue_options options,
                  const std::shared_ptr<runtime::error_log>& errors);
  ~opencl_executor() override;

  void start(std::shared_ptr<runtime::command> ready) override;
  bool can_wait_for(const runtime::device_event& event) const override {
    return event.source.platform == device_.platform;
  }
  bool can_start_directly() const override { return true; }
  std::shared_ptr<runtime::device_event> start_directly(const sycl::detail::operation& kernel,
                                                        runtime::launch_plan& plan,
                                                        bool wants_event) override;
  void drain() override;
  bool is_drained() override;
  bool takes_native_commands() const override { return true; }
  std::uintptr_t native_queue() override;

 private:
  std::shared_ptr<command_end> add(const sycl::detail::operation& work, runtime::launch_plan& plan,
                                   const runtime::device_events& after);
  void add_kernel(const sycl::detail::operation& work, runtime::launch_plan& plan, command_end& end);
  /// Under the lock.
  void forget_ended();

  opencl_device& device_;
  const bool is_profiled_;
  const owned<cl_command_queue> queue_;
  const std::shared_ptr<failure_watch> watch_;

  std::mutex mutex_;
  std::deque<std::shared_ptr<command_end>> running_;

  std::mutex scratch_mutex_;
  runtime::scratch_loan scratch_;
  void* root_scratch_ = nullptr;
};

}  // namespace cohort::opencl
