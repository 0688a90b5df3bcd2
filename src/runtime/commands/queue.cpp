#include "runtime/commands/queue.hpp"

#include <cohort/target/location.hpp>
#include <cstdio>
#include <thread>
#include <utility>

#include "runtime/commands/command_graph.hpp"
#include "runtime/commands/observer.hpp"
#include "runtime/commands/placeholders.hpp"
#include "runtime/launch_check.hpp"
#include "runtime/timeline_recorder.hpp"
#include "support/affinity.hpp"
#include "support/assert.hpp"

namespace cohort::runtime {

using sycl::detail::operation_kind;

namespace {

bool runs_kernels(const sycl::detail::operation& work) {
  return work.kind == operation_kind::kernel || work.kind == operation_kind::graph;
}

}  // namespace

queue::queue(std::shared_ptr<const runtime::context> owner, device& runner,
             const sycl::async_handler& on_error, const sycl::property_list& given)
    : context(std::move(owner)),
      target(runner),
      properties(given),
      options{given.has_property<sycl::property::queue::in_order>(),
              given.has_property<sycl::property::queue::enable_profiling>()},
      errors(std::make_shared<error_log>(on_error ? on_error : context->on_error)),
      backlog_(std::make_shared<device_backlog>(runner, runner.make_executor(options, errors))),
      generation_(fork_generation()) {
  process_processors();  // That may need the loader's lock, which a thread that waits for the queue may hold.
}

queue::~queue() {
  COHORT_ASSERT(unsettled_.size == 0, "a command keeps its queue alive");
  try {
    if (generation_ == fork_generation()) backlog_->drain();
  } catch (...) {
    errors->add(std::current_exception());
  }
  frees->ended = UINT64_MAX;
  errors->close();
}

void queue::drain() { backlog_->drain(); }

void queue::drain_before_task() {
  // The threads that a child of fork has lost will never finish.
  if (generation_ == fork_generation()) {
    while (const int starts = direct_starts_) direct_starts_.wait(starts);
  }
  drain();
}

void queue::note_device_work(const sycl::detail::operation& work) { backlog_->note_work(runs_kernels(work)); }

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
  return unsettled_.size == 0;
}

bool queue::begin_direct_start() {
  const std::lock_guard lock(the_graph().mutex);
  if (unsettled_.size != 0) return false;
  ++direct_starts_;
  return true;
}

void queue::end_direct_start() {
  if (--direct_starts_ == 0) direct_starts_.notify_all();
}

std::optional<std::shared_ptr<command>> queue::submit_directly(sycl::detail::operation& action,
                                                               bool wants_event) {
  if (!runs_kernels(action) || options.profiling) return std::nullopt;
  std::shared_ptr<device_event> end;
  const bool was_direct = use_directly([&](executor& runner) {
    launch_plan plan = prepare(action);
    if (!runs_kernels(action)) return;
    try {
      end = runner.start_directly(action, plan, wants_event);
      note_device_work(action);
    } catch (...) {
      errors->add(std::current_exception());
    }
  });
  if (!was_direct || !runs_kernels(action)) return std::nullopt;
  return wants_event ? std::make_shared<command>(shared_from_this(), std::move(end)) : nullptr;
}

std::shared_ptr<command> queue::submit(sycl::detail::operation&& action, const command_list& dependencies,
                                       const std::vector<buffer_use>& buffers) {
  auto next = make_command(std::move(action));
  enqueue(next, dependencies, buffers);
  return next;
}

std::shared_ptr<command> queue::make_command(sycl::detail::operation&& action) {
  auto next = std::make_shared<command>(shared_from_this(), std::move(action));
  next->plan = prepare(next->work);
  if (the_observer != nullptr) the_observer->note_action(*next);
  if (next->work.kind == operation_kind::host_task) {
    next->blocked_signals = std::make_unique<sigset_t>();
    pthread_sigmask(SIG_SETMASK, nullptr, next->blocked_signals.get());
  }
  return next;
}

void queue::enqueue(const std::shared_ptr<command>& next, const command_list& dependencies,
                    const std::vector<buffer_use>& buffers) {
  COHORT_ASSERT(next->owner.get() == this, "a command enters the queue that made it");
  if (options.profiling) next->submit_time = target::device_clock();
  if (next->work.run_host_task != nullptr) next->placeholders = publish_placeholders(buffers, target);
  for (const std::shared_ptr<command>& each : dependencies) each->require_in_this_process();

  ready_commands ready;
  access_order order(errors, ready);
  std::exception_ptr failure;
  std::unique_lock lock = the_graph().lock_for_submission();
  wait_for_room(lock);
  access_order::check(buffers);
  try {
    if (the_observer != nullptr) the_observer->note_submission(*next, dependencies, buffers);
    order.place(next, buffers);
    for (const std::shared_ptr<command>& each : dependencies) command::follow(next, each);
    follow_earlier_in_queue(next);
  } catch (const std::bad_alloc&) {
    // A buffer may name it already, so it has to settle all the same.
    next->work.kind = operation_kind::none;
    failure = std::current_exception();
  }
  unsettled_.push_back(*next);
  the_graph().admit(next, ready);
  lock.unlock();
  ready.dispatch();
  if (failure) std::rethrow_exception(failure);
}

// A host that runs far ahead is held back, so that memory does not grow with the number of submissions. If
// the queue stands still, it may be waiting for this very thread, and the limit gives way: after a second if
// it has been seen to work, and otherwise after about as long as it took to fill.
void queue::wait_for_room(std::unique_lock<std::mutex>& lock) {
  using clock = std::chrono::steady_clock;
  if (unsettled_.size < max_unsettled_) return;
  has_been_full_ = true;
  clock::time_point last_move = clock::now();
  while (unsettled_.size > max_unsettled_ / 2) {
    const std::size_t before = unsettled_.size;
    lock.unlock();
    const bool is_working = the_graph().is_device_busy();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    lock.lock();
    if (unsettled_.size < before) last_move = clock::now();
    const clock::duration patience =
        has_moved_since_full_ || is_working ? std::chrono::seconds(1) : std::chrono::microseconds(before / 4);
    if (clock::now() - last_move < patience) continue;
    max_unsettled_ = std::max(max_unsettled_, 2 * before);
    return;
  }
}

void queue::follow_earlier_in_queue(const std::shared_ptr<command>& next) {
  const operation_kind kind = next->work.kind;
  if (options.in_order) {
    if (unsettled_.newest != nullptr) command::follow(next, unsettled_.newest->self_);
  } else {
    if (barrier_) command::follow(next, barrier_);
    if (barrier_end_) next->after.push_back(barrier_end_);
    if (kind == operation_kind::barrier) {
      // Those up to the previous full barrier are behind it already.
      for (command* each = unsettled_.newest; each != nullptr; each = each->in_queue_.older) {
        command::follow(next, each->self_);
        if (each->work.kind == operation_kind::barrier) break;
      }
    }
    if (kind == operation_kind::barrier || kind == operation_kind::partial_barrier) {
      barrier_ = next;
      barrier_end_ = nullptr;
    }
  }
}

void queue::forget(command& settled) {
  if (barrier_.get() == &settled) {
    barrier_end_ = settled.end_;
    barrier_ = nullptr;
  }
  unsettled_.erase(settled);
  if (unsettled_.size == 0) {
    max_unsettled_ = usual_max_unsettled;
    has_been_full_ = false;
  }
  has_moved_since_full_ = has_been_full_;
}

void queue::leave_to_parent(command& unsettled) {
  forget(unsettled);
  has_work_in_parent_ = true;
}

void queue::wait() {
  // Only what was submitted so far: other threads may keep the queue busy for ever.
  command_list awaited;
  {
    const std::lock_guard lock(the_graph().mutex);
    if (std::exchange(has_work_in_parent_, false)) {
      std::fputs(
          "cohort: commands that had not ended when this process was forked run only in its parent. To have "
          "their results here, wait for the queue before calling fork\n",
          stderr);
    }
    for (command* each = options.in_order ? unsettled_.newest : unsettled_.oldest; each != nullptr;
         each = each->in_queue_.newer) {
      awaited.push_back(each->self_);
    }
  }
  for (const std::shared_ptr<command>& each : awaited) each->wait();
  drain();
  the_graph().wait_for_write_backs();
}

}  // namespace cohort::runtime
