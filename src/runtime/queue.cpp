#include "runtime/queue.hpp"

#include <cohort/target/location.hpp>
#include <thread>

#include "runtime/discovery.hpp"
#include "runtime/launch_check.hpp"
#include "runtime/timeline_recorder.hpp"

namespace cohort::runtime {

using sycl::detail::handle_access;
using sycl::detail::operation_kind;

queue::queue(sycl::context owner, device& runner, const sycl::async_handler& on_error,
             const sycl::property_list& given)
    : context(std::move(owner)),
      target(runner),
      properties(given),
      options{given.has_property<sycl::property::queue::in_order>(),
              given.has_property<sycl::property::queue::enable_profiling>()},
      errors(std::make_shared<error_log>(on_error ? on_error : handle_access::state(context)->on_error)),
      executor_(runner.make_executor(options, errors)) {}

launch_plan queue::prepare(sycl::detail::operation& action) {
  if (action.kind != operation_kind::kernel) return {};
  launch_plan plan = plan_launch(target, action.launch);
  if (plan.work_items == 0) {
    action.kind = operation_kind::none;
  } else {
    attach_timeline(target, *action.launch.kernel, plan);
  }
  return plan;
}

bool queue::is_settled() {
  const std::lock_guard lock(the_graph().mutex);
  return unsettled_.empty();
}

// With nothing to wait for on the host and nobody to tell, a device that orders its own work needs no
// command.
void queue::submit_without_event(sycl::detail::operation&& action,
                                 const std::vector<sycl::event>& dependencies) {
  if (action.kind == operation_kind::kernel && options.in_order && dependencies.empty() &&
      executor_->orders_device_events() && is_settled()) {
    launch_plan plan = prepare(action);
    executor_->start_directly(action, plan);
  } else {
    submit(std::move(action), dependencies);
  }
}

std::shared_ptr<command> queue::submit(sycl::detail::operation&& action,
                                       const std::vector<sycl::event>& dependencies,
                                       const std::vector<buffer_use>& buffers) {
  auto next = make_command(std::move(action));
  enqueue(next, dependencies, buffers);
  return next;
}

std::shared_ptr<command> queue::make_command(sycl::detail::operation&& action) {
  auto next = std::make_shared<command>(shared_from_this(), std::move(action));
  next->plan = prepare(next->work);
  return next;
}

void queue::enqueue(const std::shared_ptr<command>& next, const std::vector<sycl::event>& dependencies,
                    const std::vector<buffer_use>& buffers) {
  if (options.profiling) next->submit_time = target::device_clock();

  access_order order(errors);
  std::unique_lock lock(the_graph().mutex);
  wait_for_room(lock);
  order.place(next, buffers);
  for (const sycl::event& dependency : dependencies) command::follow(next, handle_access::state(dependency));
  place(next);
  const bool is_ready = next->is_ready();
  lock.unlock();
  order.start_transfers();
  if (is_ready) command::dispatch(next);
}

// A host that runs far ahead is held back, so that memory does not grow with the number of submissions. If
// the queue stands still, it may be waiting for this very thread, and the limit gives way.
void queue::wait_for_room(std::unique_lock<std::mutex>& lock) {
  if (unsettled_.size() < max_unsettled_) return;
  for (std::size_t before = unsettled_.size(); before > max_unsettled_ / 2; before = unsettled_.size()) {
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    lock.lock();
    const auto has_moved = [&] { return unsettled_.size() < before; };
    if (!the_graph().settled.wait_for(lock, std::chrono::seconds(1), has_moved)) {
      max_unsettled_ *= 2;
      return;
    }
  }
}

void queue::place(const std::shared_ptr<command>& next) {
  const operation_kind kind = next->work.kind;
  if (options.in_order) {
    if (!unsettled_.empty()) command::follow(next, unsettled_.back());
  } else {
    if (barrier_) command::follow(next, barrier_);
    if (barrier_end_) next->after.push_back(barrier_end_);
    if (kind == operation_kind::barrier) {
      // Those up to the previous full barrier are behind it already.
      for (auto each = unsettled_.rbegin(); each != unsettled_.rend(); ++each) {
        command::follow(next, *each);
        if ((*each)->work.kind == operation_kind::barrier) break;
      }
    }
    if (kind == operation_kind::barrier || kind == operation_kind::partial_barrier) {
      barrier_ = next;
      barrier_end_ = nullptr;
    }
  }
  next->place_in_queue_ = unsettled_.insert(unsettled_.end(), next);
}

void queue::forget(command& settled) {
  if (barrier_.get() == &settled) {
    barrier_end_ = settled.end_;
    barrier_ = nullptr;
  }
  unsettled_.erase(settled.place_in_queue_);
}

void queue::wait() {
  // Only what was submitted so far: other threads may keep the queue busy for ever.
  std::vector<std::shared_ptr<command>> awaited;
  {
    const std::lock_guard lock(the_graph().mutex);
    if (!unsettled_.empty()) {
      awaited.assign(options.in_order ? std::prev(unsettled_.end()) : unsettled_.begin(), unsettled_.end());
    }
  }
  for (const std::shared_ptr<command>& each : awaited) each->wait();
  executor_->drain();
}

}  // namespace cohort::runtime
