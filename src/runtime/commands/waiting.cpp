// Waiting for commands, and telling a wait that can never end from one that is merely long.
#include <cstdio>
#include <utility>

#include "runtime/commands/command_graph.hpp"
#include "runtime/commands/postponed_starts.hpp"
#include "runtime/commands/queue.hpp"
#include "runtime/host_threads.hpp"
#include "support/text.hpp"

namespace cohort::runtime {
namespace {

using namespace std::chrono_literals;

constexpr auto between_checks = 500ms;
constexpr int checks_until_hint = 60;

sycl::exception deadlock_error(bool has_hold) {
  if (has_hold) {
    return error(
        sycl::errc::accessor,
        "this thread waits for a command that cannot start while a host_accessor lives, and no other "
        "thread is left to destroy that. Destroy the host_accessor first");
  }
  return error(sycl::errc::invalid,
               "a host task waits for a command that cannot end before the task has, as it does by waiting "
               "for its own queue. Use another queue there, or wait outside the task");
}

/// A task of the runtime may free a buffer with the module's allocator.
bool may_need(const command& pending, const module_span& module) {
  const sycl::detail::operation& work = pending.work;
  return !pending.owner || module.holds(work.launch.kernel) || module.holds(work.source) ||
         module.holds(work.destination) || module.holds(reinterpret_cast<const void*>(work.run_host_task));
}

}  // namespace

/// Every command under way is waiting for a command. So is every thread of the program, or it has been parked
/// since the caller last asked, with nobody left to wake it.
bool command_graph::is_deadlocked(parked_threads& parked_before) {
  const parked_threads before = std::exchange(parked_before, {});
  const std::size_t ready = ready_program_tasks_ + ready_others_;
  if (counted_waiters_ < ready || is_other_thread_clearing_up()) return false;
  const std::optional<thread_census> census = take_thread_census(mutex.native_handle());
  if (!census || census->program_threads != counted_waiters_ - ready + census->parked.size()) return false;
  parked_before = census->parked;
  return census->parked.empty() || census->parked == before;
}

bool command_graph::has_hold_of_caller() const {
  for (const command* each = holds_.oldest; each != nullptr; each = each->in_graph_.newer) {
    if (each->maker_ == this_agent() && each->is_granted_ && !each->is_released_) return true;
  }
  return false;
}

void command::wait_until_settled() {
  const auto is_settled = [this] { return stage_ == stage::settled; };
  if (is_settled()) return;
  start_postponed([&](const command& ready) {
    return &ready == this || (ready.owner == owner && owner->options.in_order && !is_settled());
  });
  if (spin_briefly_until(is_settled)) return;
  prepare_to_block();
  command_graph& graph = the_graph();
  std::unique_lock<std::mutex> lock(graph.mutex);
  if (is_settled()) return;
  waiter self{{}, waiters_, !is_runtime_thread || running_command != nullptr};
  waiters_ = &self;
  if (self.is_counted) ++graph.counted_waiters_;

  int checks = 0;
  int deadlocks_seen = 0;
  parked_threads parked;
  while (!self.settled.wait_for(lock, between_checks, is_settled)) {
    if (!graph.is_deadlocked(parked)) {
      deadlocks_seen = 0;
      if (++checks == checks_until_hint && !graph.ready_others_ && graph.has_hold_of_caller()) {
        std::fputs(
            "cohort: a thread has waited for 30 s while a host_accessor that it made still lives. Unless "
            "another thread is to destroy that, destroy it before waiting\n",
            stderr);
      }
      continue;
    }
    // The error goes to whoever can best end the deadlock: the maker of a host accessor, or else a host task.
    const bool is_maker = graph.has_hold_of_caller();
    if (++deadlocks_seen < (is_maker ? 1 : running_command != nullptr ? 3 : 5)) continue;
    waiter** place = &waiters_;
    while (*place != &self) place = &(*place)->next;
    *place = self.next;
    if (self.is_counted) --graph.counted_waiters_;
    throw deadlock_error(graph.holds_.oldest != nullptr);
  }
}

void command::wait() {
  wait_until_settled();
  require_in_this_process();
  if (end_) end_->wait();
  the_graph().wait_for_write_backs();
}

void command_graph::wait_for_write_backs() {
  if (!has_ready_write_backs_ || (running_command != nullptr && !running_command->owner)) return;
  command_list awaited;
  {
    const std::lock_guard lock(mutex);
    for (const command* each : ready_write_backs_) awaited.push_back(each->self_);
  }
  for (const std::shared_ptr<command>& each : awaited) each->wait_until_settled();
}

void command::wait_for_access(command_list earlier) {
  while (!earlier.empty()) {
    const std::shared_ptr<command> next = std::move(earlier.back());
    earlier.pop_back();
    if (next->is_unsettled_hold() && next->is_released_ && !next->is_granted_) {
      // Its maker gave up, so nobody has waited for what came before it.
      for (std::shared_ptr<command>& each : next->predecessors()) earlier.push_back(std::move(each));
    } else if (next->maker_ != maker_ && !next->is_left_to_parent_) {
      next->wait();
    }
  }
  is_granted_ = true;
}

std::unordered_set<const command*> command_graph::all_from(std::vector<const command*> unseen) {
  std::unordered_set<const command*> reached;
  while (!unseen.empty()) {
    const command* const next = unseen.back();
    unseen.pop_back();
    if (!reached.insert(next).second) continue;
    for (const std::shared_ptr<command>& later : next->successors_) unseen.push_back(later.get());
  }
  return reached;
}

command_list command_graph::work_apart_from_callers(const module_span* closing) const {
  std::vector<const command*> unseen;
  if (running_command != nullptr) unseen.push_back(running_command);
  for (const command* each = holds_.oldest; each != nullptr; each = each->in_graph_.newer) {
    if (each->maker_ == this_agent() && !each->is_released_) unseen.push_back(each);
  }
  const std::unordered_set<const command*> behind_caller = all_from(std::move(unseen));

  // Another module's host task may be waiting for the library to be closed.
  std::vector<const command*> foreign_tasks;
  for (const command* each = work_.oldest; closing != nullptr && each != nullptr;
       each = each->in_graph_.newer) {
    if (each->is_program_task() && !may_need(*each, *closing)) foreign_tasks.push_back(each);
  }
  const std::unordered_set<const command*> behind_foreign_task = all_from(std::move(foreign_tasks));

  command_list others;
  for (const command* each = work_.oldest; each != nullptr; each = each->in_graph_.newer) {
    const bool is_spared = behind_foreign_task.contains(each) && !may_need(*each, *closing);
    if (!behind_caller.contains(each) && !is_spared) others.push_back(each->self_);
  }
  return others;
}

void command_graph::wait_for_all(const module_span* closing) {
  // A command that ends may leave a buffer or freed memory to a task of the runtime, and that to another.
  for (int round = 0; round < 3; ++round) {
    std::unique_lock<std::mutex> lock(mutex);
    const command_list awaited = work_apart_from_callers(closing);
    lock.unlock();
    for (const std::shared_ptr<command>& each : awaited) {
      if (round == 0 || !each->owner) each->wait_until_settled();
    }
    poll_until([] { return !is_other_thread_clearing_up(); }, 1s);
  }
}

}  // namespace cohort::runtime
