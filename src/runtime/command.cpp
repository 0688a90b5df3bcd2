#include "runtime/command.hpp"

#include <cohort/target/location.hpp>
#include <utility>

#include "runtime/host_threads.hpp"
#include "runtime/queue.hpp"

namespace cohort::runtime {

graph_lock& the_graph() {
  static auto* const graph = new graph_lock;  // Threads may use it while the process exits.
  return *graph;
}

void command::follow(const std::shared_ptr<command>& later, const std::shared_ptr<command>& earlier) {
  if (earlier->stage_ == stage::settled) {
    if (earlier->end_) later->after.push_back(earlier->end_);
    return;
  }
  earlier->successors_.push_back(later);
  later->predecessors_.push_back(earlier);
  ++later->unsettled_predecessors_;
}

void command::dispatch(std::shared_ptr<command> ready) {
  // Starting a command may settle it and make the next ready. A list keeps a long chain off the stack.
  static constinit thread_local std::vector<std::shared_ptr<command>>* backlog = nullptr;
  if (backlog != nullptr) {
    backlog->push_back(std::move(ready));
    return;
  }
  std::vector<std::shared_ptr<command>> made_ready;
  backlog = &made_ready;
  start(std::move(ready));
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (std::size_t i = 0; i < made_ready.size(); ++i) start(std::move(made_ready[i]));
  backlog = nullptr;
}

void command::start(std::shared_ptr<command> ready) {
  executor& device = ready->owner->get_executor();
  const bool is_host_task = ready->work.kind == sycl::detail::operation_kind::host_task;
  if (!is_host_task && (ready->after.empty() || device.orders_device_events())) {
    device.start(std::move(ready));
    return;
  }
  run_on_host_thread([ready = std::move(ready), is_host_task, &device] {
    for (const auto& event : ready->after) event->wait();
    is_host_task ? ready->run_host_task() : device.start(ready);
  });
}

void command::run_host_task() {
  if (owner->options.in_order) owner->get_executor().drain();
  begin_running();
  try {
    work.run_host_task(work.payload.get());
  } catch (...) {
    owner->errors->add(std::current_exception());
  }
  settle();
}

void command::begin_running() {
  if (owner->options.profiling) start_time_ = target::device_clock();
  stage_ = stage::running;
}

void command::settle(std::shared_ptr<device_event> end) {
  if (owner->options.profiling) end_time_ = target::device_clock();
  work.payload.reset();
  after.clear();
  std::vector<std::shared_ptr<command>> ready;
  {
    const std::lock_guard lock(the_graph().mutex);
    end_ = std::move(end);
    for (std::shared_ptr<command>& next : std::exchange(successors_, {})) {
      if (end_) next->after.push_back(end_);
      if (--next->unsettled_predecessors_ == 0) ready.push_back(std::move(next));
    }
    predecessors_ = {};
    owner->forget(*this);
    stage_ = stage::settled;
  }
  the_graph().settled.notify_all();
  for (std::shared_ptr<command>& next : ready) dispatch(std::move(next));
}

void command::wait() {
  const auto is_settled = [this] { return stage_ == stage::settled; };
  if (!spin_briefly_until(is_settled)) {
    std::unique_lock lock(the_graph().mutex);
    the_graph().settled.wait(lock, is_settled);
  }
  if (end_) end_->wait();
}

sycl::info::event_command_status command::status() {
  using enum sycl::info::event_command_status;
  if (const stage now = stage_; now != stage::settled) return now == stage::waiting ? submitted : running;
  return !end_ || end_->is_done() ? complete : running;
}

std::vector<std::shared_ptr<command>> command::predecessors() const {
  std::vector<std::shared_ptr<command>> alive;
  const std::lock_guard lock(the_graph().mutex);
  for (const std::weak_ptr<command>& each : predecessors_) {
    if (auto earlier = each.lock()) alive.push_back(std::move(earlier));
  }
  return alive;
}

std::uint64_t command::start_time() {
  wait();
  // The two clocks are matched only to a few microseconds.
  return end_ ? std::max(submit_time, end_->times().first) : start_time_;
}

std::uint64_t command::end_time() {
  const std::uint64_t start = start_time();
  if (!end_) return end_time_;
  const auto [device_start, device_end] = end_->times();
  return start + (device_end - device_start);
}

}  // namespace cohort::runtime
