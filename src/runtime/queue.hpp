// The state behind sycl::queue: the order of its commands.
#pragma once

#include <list>
#include <memory>

#include "runtime/access_order.hpp"
#include "runtime/command.hpp"
#include "runtime/error_log.hpp"

namespace cohort::runtime {

class queue : public std::enable_shared_from_this<queue> {
 public:
  queue(sycl::context owner, device& runner, const sycl::async_handler& on_error,
        const sycl::property_list& given);
  ~queue() { errors->close(); }

  /// Throws if the device cannot run `action`.
  std::shared_ptr<command> submit(sycl::detail::operation&& action,
                                  const std::vector<sycl::event>& dependencies,
                                  const std::vector<buffer_use>& buffers = {});
  /// The two halves of submit(). Only the first throws for the action, and it changes nothing in the queue.
  std::shared_ptr<command> make_command(sycl::detail::operation&& action);
  void enqueue(const std::shared_ptr<command>& next, const std::vector<sycl::event>& dependencies,
               const std::vector<buffer_use>& buffers);
  void submit_without_event(sycl::detail::operation&& action, const std::vector<sycl::event>& dependencies);
  void wait();

  executor& get_executor() const { return *executor_; }

  const sycl::context context;
  device& target;
  const sycl::property_list properties;
  const queue_options options;
  const std::shared_ptr<error_log> errors;

 private:
  friend command;
  /// Checks a kernel's launch. One of no work-items becomes no action at all.
  launch_plan prepare(sycl::detail::operation& action);
  bool is_settled();

  // All three under the graph's lock.
  void wait_for_room(std::unique_lock<std::mutex>& lock);
  void place(const std::shared_ptr<command>& next);
  void forget(command& settled);

  const std::unique_ptr<executor> executor_;
  std::list<std::shared_ptr<command>> unsettled_;
  std::size_t max_unsettled_ = 16384;
  /// The latest barrier, first as a command and then, once settled, as its device event.
  std::shared_ptr<command> barrier_;
  std::shared_ptr<device_event> barrier_end_;
};

}  // namespace cohort::runtime
