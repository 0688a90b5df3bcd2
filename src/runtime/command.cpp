#include "runtime/command.hpp"

#include <algorithm>
#include <cohort/target/location.hpp>
#include <unordered_set>
#include <utility>

#include "runtime/host_threads.hpp"
#include "runtime/queue.hpp"

namespace cohort::runtime {

sycl::detail::operation host_operation(std::function<void()> task) {
  sycl::detail::operation work;
  work.kind = sycl::detail::operation_kind::host_task;
  work.payload = sycl::detail::own(new std::function<void()>(std::move(task)));
  work.run_host_task = [](void* erased) { (*static_cast<std::function<void()>*>(erased))(); };
  return work;
}

graph_lock& the_graph() {
  static auto* const graph = new graph_lock;  // Threads may use it while the process exits.
  return *graph;
}

std::shared_ptr<command> command::on_host(std::function<void()> task) {
  return std::make_shared<command>(nullptr, host_operation(std::move(task)));
}

std::shared_ptr<command> command::hold() {
  auto held = std::make_shared<command>(nullptr, sycl::detail::operation{});
  held->holder_ = std::this_thread::get_id();
  held->unsettled_predecessors_ = 1;
  return held;
}

void command::release(const std::shared_ptr<command>& held) {
  if (held->holder_.exchange({}) == std::thread::id{}) return;
  std::unique_lock lock(the_graph().mutex);
  const bool is_ready = --held->unsettled_predecessors_ == 0;
  lock.unlock();
  if (is_ready) dispatch(held);
}

void command::follow(const std::shared_ptr<command>& later, const std::shared_ptr<command>& earlier) {
  if (earlier->owner != later->owner) later->note_earlier_queue(earlier->owner);
  for (const std::weak_ptr<queue>& each : earlier->earlier_queues_) later->note_earlier_queue(each);
  if (earlier->stage_ == stage::settled) {
    if (earlier->end_) later->after.push_back(earlier->end_);
    return;
  }
  earlier->successors_.push_back(later);
  later->predecessors_.push_back(earlier);
  ++later->unsettled_predecessors_;
}

void command::note_earlier_queue(const std::weak_ptr<queue>& earlier) {
  const auto is_it = [&](const auto& other) {
    return !earlier.owner_before(other) && !other.owner_before(earlier);
  };
  if (!earlier.expired() && !is_it(owner) && std::ranges::none_of(earlier_queues_, is_it))
    earlier_queues_.push_back(earlier);
}

void command::deliver_errors() const {
  for (const std::weak_ptr<queue>& each : earlier_queues_) {
    if (const std::shared_ptr<queue> earlier = each.lock()) earlier->errors->deliver();
  }
  if (owner) owner->errors->deliver();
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
  const bool is_host_task = ready->work.kind == sycl::detail::operation_kind::host_task;
  if (!is_host_task && !ready->owner) {  // A hold. Its maker has usually waited for these already.
    for (const auto& event : ready->after) event->wait();
    ready->settle();
    return;
  }
  if (!is_host_task && (ready->after.empty() || ready->owner->get_executor().orders_device_events())) {
    executor& device = ready->owner->get_executor();
    device.start(std::move(ready));
    return;
  }
  run_on_host_thread([ready = std::move(ready), is_host_task] {
    for (const auto& event : ready->after) event->wait();
    is_host_task ? ready->run_host_task() : ready->owner->get_executor().start(ready);
  });
}

void command::run_host_task() {
  if (owner && owner->options.in_order) owner->get_executor().drain();
  begin_running();
  try {
    work.run_host_task(work.payload.get());
  } catch (...) {
    owner->errors->add(std::current_exception());
  }
  if (work.may_use_stream) owner->get_executor().drain();
  settle();
}

bool command::is_profiling() const { return owner && owner->options.profiling; }

void command::begin_running() {
  if (is_profiling()) start_time_ = target::device_clock();
  stage_ = stage::running;
}

void command::settle(std::shared_ptr<device_event> end) {
  if (is_profiling()) end_time_ = target::device_clock();
  const bool was_destroying = std::exchange(is_destroying_captures, true);
  work.payload.reset();
  is_destroying_captures = was_destroying;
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
    if (owner) owner->forget(*this);
    stage_ = stage::settled;
  }
  the_graph().settled.notify_all();
  for (std::shared_ptr<command>& next : ready) dispatch(std::move(next));
}

void command::wait() {
  const auto is_settled = [this] { return stage_ == stage::settled; };
  const auto settles_within = [&](auto time) {
    std::unique_lock lock(the_graph().mutex);
    return the_graph().settled.wait_for(lock, time, is_settled);
  };
  // An accessor may have been handed to another thread, which gets a while to destroy it.
  for (bool done = spin_briefly_until(is_settled); !done;) {
    done = settles_within(std::chrono::seconds(5));
    if (done || !waits_for_caller()) continue;
    throw sycl::exception(sycl::errc::accessor,
                          "this thread waits for a command that cannot start while the same thread's "
                          "host_accessor lives. Destroy the host_accessor first");
  }
  if (end_) end_->wait();
}

void command::wait_apart_from_own_holds() {
  const bool is_hold = !owner && work.kind == sycl::detail::operation_kind::none;
  if (!is_hold || (holder_ != std::thread::id{} && !is_held_by_caller())) return wait();
  for (const std::shared_ptr<command>& earlier : predecessors()) earlier->wait_apart_from_own_holds();
}

bool command::waits_for_caller() const {
  std::vector<std::shared_ptr<command>> unseen = predecessors();
  std::unordered_set<std::shared_ptr<command>> seen;
  while (!unseen.empty()) {
    const std::shared_ptr<command> next = std::move(unseen.back());
    unseen.pop_back();
    if (next->is_held_by_caller()) return true;
    if (!seen.insert(next).second) continue;
    for (std::shared_ptr<command>& earlier : next->predecessors()) unseen.push_back(std::move(earlier));
  }
  return false;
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
