// The shortest way to a new back end: a device that has run a kernel when a call returns.
#pragma once

#include <deque>

#include "runtime/device.hpp"
#include "support/fork.hpp"

namespace cohort::runtime {

/// It runs the commands of all its queues one at a time, on a thread of the runtime, so submit never blocks.
/// Copies and fills go through copy_now. What is left to implement is run_kernel, and a device's allocate,
/// release and copy_now.
class synchronous_device : public device {
 public:
  std::unique_ptr<executor> make_executor(queue_options options,
                                          const std::shared_ptr<error_log>& errors) final;

 private:
  class submitter;

  /// Runs `plan.groups` work-groups of `plan.local` work-items, and returns when all have ended. `entry` is
  /// the host's kernel object. An exception becomes an asynchronous error of the queue.
  virtual void run_kernel(const sycl::detail::kernel_launch& launch, const void* entry,
                          const launch_plan& plan) = 0;

  void add(std::shared_ptr<command> ready);
  void run_oldest();
  void run(const sycl::detail::operation& work, const launch_plan& plan);
  void write(const sycl::detail::operation& work, void* destination, const void* source, std::size_t bytes);

  fork_safe_mutex mutex_;
  std::deque<std::shared_ptr<command>> ready_;  ///< The oldest is running, or about to.
  std::uint32_t generation_ = fork_generation();
};

}  // namespace cohort::runtime
