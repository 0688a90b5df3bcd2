#include "runtime/commands/command.hpp"

#include <algorithm>
#include <cfenv>
#include <cohort/target/location.hpp>
#include <utility>

#include "runtime/commands/command_graph.hpp"
#include "runtime/commands/device_waits.hpp"
#include "runtime/commands/observer.hpp"
#include "runtime/commands/postponed_starts.hpp"
#include "runtime/commands/queue.hpp"
#include "runtime/host_threads.hpp"
#include "support/assert.hpp"
#include "support/text.hpp"

namespace cohort::runtime {

using sycl::detail::operation_kind;

sycl::detail::operation host_operation(std::function<void()> task) {
  sycl::detail::operation work;
  work.kind = operation_kind::host_task;
  work.payload = sycl::detail::own(new std::function<void()>(std::move(task)));
  work.run_host_task = [](void* erased) { (*static_cast<std::function<void()>*>(erased))(); };
  return work;
}

void ready_commands::add(command& ready) {
  (last_ != nullptr ? last_->next_ready_ : first_) = &ready;
  last_ = &ready;
}

void ready_commands::dispatch() noexcept {
  // Starting a command may settle it and make the next ready. One list keeps a long chain off the stack.
  static constinit thread_local ready_commands backlog;
  static constinit thread_local bool is_dispatching = false;
  if (first_ == nullptr) return;
  backlog.add(*std::exchange(first_, nullptr));
  backlog.last_ = std::exchange(last_, nullptr);
  if (std::exchange(is_dispatching, true)) return;
  while (backlog.first_ != nullptr) {
    command* const next = backlog.first_;  // It keeps itself alive until it has settled.
    backlog.first_ = next->next_ready_;
    if (backlog.first_ == nullptr) backlog.last_ = nullptr;
    next->attempt([&] { next->start(); });
  }
  is_dispatching = false;
}

std::shared_ptr<command> command::on_host(std::function<void()> task) {
  return std::make_shared<command>(nullptr, host_operation(std::move(task)));
}

std::shared_ptr<command> command::join() {
  return std::make_shared<command>(nullptr, sycl::detail::operation{});
}

std::shared_ptr<command> command::hold() {
  std::shared_ptr<command> held = join();
  held->maker_ = this_agent();
  ++held->unmet_dependencies_;
  return held;
}

void command::release(const std::shared_ptr<command>& held) {
  ready_commands ready;
  {
    const std::lock_guard lock(the_graph().mutex);
    if (!held->is_released_.exchange(true)) the_graph().meet_dependency(*held, ready);
  }
  ready.dispatch();
}

void command::follow(const std::shared_ptr<command>& later, const std::shared_ptr<command>& earlier) {
  COHORT_ASSERT(later->serial_ == 0, "a command gets its predecessors before it is admitted");
  COHORT_ASSERT(earlier != later, "a command does not follow itself");
  if (earlier->stage_ == stage::settled) return later->inherit_from(*earlier);
  later->predecessors_.push_back(earlier);
  earlier->successors_.push_back(later);
  ++later->unmet_dependencies_;
}

void command::inherit_from(const command& settled) {
  if (settled.end_) after.push_back(settled.end_);
  earlier_errors_.add(settled.earlier_errors_);
  if (!settled.owner || settled.owner == owner) return;
  earlier_errors_.add(settled.owner->errors);
  if (settled.end_) earlier_device_logs_.push_back(settled.owner->errors);
}

void command::deliver_errors() const {
  const auto pending_logs = [this] {
    const std::lock_guard lock(the_graph().mutex);
    return earlier_errors_.pending_logs();
  };
  // The second time round lets go of the trail.
  for (int round = 0; round < 2; ++round) {
    for (const std::shared_ptr<error_log>& log : pending_logs()) log->deliver();
  }
  for (const std::weak_ptr<error_log>& each : earlier_device_logs_) {
    if (const std::shared_ptr<error_log> log = each.lock()) log->deliver();
  }
  if (owner) owner->errors->deliver();
}

void command::require_in_this_process() const {
  if (!is_left_to_parent_) return;
  throw error(
      sycl::errc::runtime,
      "this needs a command that had not ended when the process was forked, and that runs only in the "
      "parent. Wait for the queue before calling fork");
}

template <class Step>
void command::attempt(const Step& step) noexcept {
  try {
    step();
  } catch (...) {
    owner ? owner->errors->add(std::current_exception()) : fail_process(message_of(std::current_exception()));
    if (stage_ == stage::waiting) begin_running();
    settle();
  }
}

void command::start_later(std::function<void(bool)> start) {
  postpone_start(*this, [self = self_, start = std::move(start)](bool is_awaited) {
    self->attempt([&] { start(is_awaited); });
  });
}

void command::sort_out_host_waits() {
  auto end = after.end();
  if (is_for_device()) {
    const auto is_for_host = [this](const auto& event) {
      return !owner->get_executor().can_wait_for(*event);
    };
    end = std::ranges::partition(after, is_for_host).begin();
  }
  host_waits_ = static_cast<std::uint32_t>(end - after.begin());
}

void command::start() {
  COHORT_ASSERT(stage_ == stage::waiting, "a command starts once");
  if (!after.empty()) sort_out_host_waits();
  const bool is_bare_join = !owner && work.kind == operation_kind::none && after.empty();
  if (is_for_device() && host_waits_ == 0) {
    owner->get_executor().start(self_);
  } else if (is_hold() || is_bare_join || awaited_by == this_agent()) {
    run_here();  // A hold's maker has usually waited for its device events already.
  } else if (host_waits_ == 0) {
    run_on_host_thread(false);
  } else if (begin_blocking_wait()) {
    run_on_host_thread(true);
  } else {
    poll_for(host_waits(), [this] { attempt([this] { run_on_host_thread(false); }); });
  }
}

void command::run_on_host_thread(bool waits_for_device) {
  const auto task = [self = self_, waits_for_device] {
    self->attempt([&] {
      if (waits_for_device) {
        const std::shared_ptr<void> claim(nullptr, [](void*) { end_blocking_wait(); });
        for (const auto& event : self->host_waits()) event->wait();
      }
      self->run_here();
    });
  };
  if (!is_program_task()) return run_runtime_task(task);
  try {
    run_program_task(task);
  } catch (const std::system_error& refusal) {
    if (waits_for_device) end_blocking_wait();
    throw error(sycl::errc::runtime, "a host task did not run, since the system refused a thread for it (",
                refusal.what(), "). Raise `ulimit -u` or `ulimit -v`");
  }
}

namespace {

/// While it lives, the thread is as a new one of the task's submitter, whatever earlier tasks have done.
class task_scope {
 public:
  task_scope(command& task, const sigset_t* blocked_signals)
      : outer_(std::exchange(running_command, &task)), sets_signals_(blocked_signals != nullptr) {
    if (!sets_signals_) return;
    become_new_agent();
    std::fesetenv(FE_DFL_ENV);
    pthread_sigmask(SIG_SETMASK, blocked_signals, &blocked_before_);
  }
  task_scope(const task_scope&) = delete;
  task_scope& operator=(const task_scope&) = delete;
  ~task_scope() {
    running_command = outer_;
    if (sets_signals_) pthread_sigmask(SIG_SETMASK, &blocked_before_, nullptr);
  }

 private:
  command* outer_;
  bool sets_signals_;
  sigset_t blocked_before_;
};

}  // namespace

void command::run_here() {
  if (awaited_by == 0) {
    for (const auto& event : host_waits()) event->wait();
  }
  if (is_for_device()) {
    after.erase(after.begin(), after.begin() + std::exchange(host_waits_, 0));
    return owner->get_executor().start(self_);
  }
  if (work.kind != operation_kind::host_task) return settle();

  if (owner && owner->options.in_order) owner->drain_before_task();
  begin_running();
  try {
    const task_scope scope(*this, blocked_signals.get());
    work.run_host_task(work.payload.get());
  } catch (...) {
    if (!owner) throw;
    owner->errors->add(std::current_exception());
  }
  if (work.may_use_stream) owner->drain();
  settle();
}

bool command::is_profiling() const { return owner && owner->options.profiling; }

void command::begin_running() {
  if (is_profiling()) start_time_ = target::device_clock();
  if (the_observer != nullptr && owner) the_observer->note_start(*this);
  stage_ = stage::running;
}

void command::settle(std::shared_ptr<device_event> end) noexcept {
  if (is_left_to_parent_) return;  // It is a host task that forked.
  COHORT_ASSERT(stage_ != stage::settled, "a command settles once");
  COHORT_ASSERT(!end || is_for_device(), "only a command for a device ends with an event");
  if (is_profiling()) end_time_ = target::device_clock();
  const bool was_destroying = std::exchange(is_destroying_captures, true);
  work.payload.reset();
  work.keeps.reset();
  is_destroying_captures = was_destroying;
  if (the_observer != nullptr && owner) the_observer->note_end(*this);
  after.clear();
  placeholders.reset();
  if (end) owner->note_device_work(work);
  if (running_command == nullptr) begin_clearing_up();

  // These are destroyed outside the lock.
  std::shared_ptr<command> self;
  command_list successors;
  std::vector<std::shared_ptr<void>> unused;
  ready_commands ready;
  {
    command_graph& graph = the_graph();
    const std::lock_guard lock(graph.mutex);
    COHORT_ASSERT(unmet_dependencies_ == 0, "a command settles after its predecessors");
    end_ = std::move(end);
    self.swap(self_);
    successors.swap(successors_);
    for (const std::shared_ptr<command>& next : successors) {
      next->inherit_from(*this);
      graph.meet_dependency(*next, ready);
    }
    predecessors_ = decltype(predecessors_)();
    if (owner) owner->forget(*this);
    unused = graph.retire(*this);
    stage_ = stage::settled;
  }
  unused.clear();
  ready.dispatch();
}

sycl::info::event_command_status command::status() {
  using enum sycl::info::event_command_status;
  if (const stage now = stage_; now != stage::settled) return now == stage::waiting ? submitted : running;
  return !end_ || end_->is_done() ? complete : running;
}

command_list command::predecessors() const {
  command_list alive;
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
