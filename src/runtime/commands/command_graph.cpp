#include "runtime/commands/command_graph.hpp"

#include <utility>

#include "runtime/commands/queue.hpp"
#include "runtime/host_threads.hpp"
#include "support/assert.hpp"

namespace cohort::runtime {

using namespace std::chrono_literals;

std::unique_lock<std::mutex> command_graph::lock_for_submission() {
  if (forks_under_way_ != 0) poll_until([this] { return forks_under_way_ == 0; }, 1s);
  return std::unique_lock<std::mutex>(mutex);
}

void command_graph::admit(const std::shared_ptr<command>& next, ready_commands& ready) {
  COHORT_ASSERT(next->serial_ == 0, "a command is admitted once");
  next->self_ = next;
  next->serial_ = next_serial();
  next_serial_.store(next->serial_ + 1, std::memory_order_relaxed);
  (next->is_hold() ? holds_ : work_).push_back(*next);
  meet_dependency(*next, ready);
}

void command_graph::run_after(const std::shared_ptr<command>& task, const command_list& earlier) {
  ready_commands ready;
  {
    const std::lock_guard lock(mutex);
    for (const std::shared_ptr<command>& each : earlier) command::follow(task, each);
    admit(task, ready);
  }
  ready.dispatch();
}

std::size_t& command_graph::ready_count_for(const command& ready) {
  return ready.is_program_task() ? ready_program_tasks_ : ready_others_;
}

void command_graph::meet_dependency(command& waiting, ready_commands& ready) {
  COHORT_ASSERT(waiting.unmet_dependencies_ != 0, "each dependency is met once");
  if (--waiting.unmet_dependencies_ != 0) return;
  ++ready_count_for(waiting);
  ready.add(waiting);
  if (!waiting.is_write_back) return;
  ready_write_backs_.insert(&waiting);
  has_ready_write_backs_ = true;
}

std::vector<std::shared_ptr<void>> command_graph::retire(command& settled) {
  COHORT_ASSERT(ready_count_for(settled) != 0, "a command that settles was counted as ready");
  --ready_count_for(settled);
  if (settled.is_write_back) {
    ready_write_backs_.erase(&settled);
    has_ready_write_backs_ = !ready_write_backs_.empty();
  }
  for (command::waiter* each = std::exchange(settled.waiters_, nullptr); each != nullptr; each = each->next) {
    if (each->is_counted) --counted_waiters_;
    each->settled.notify_one();
  }
  (settled.is_hold() ? holds_ : work_).erase(settled);
  if (!settled.kept_) return {};
  return pass_on_kept(settled);
}

/// The next older command takes over what it too might use.
std::vector<std::shared_ptr<void>> command_graph::pass_on_kept(command& settled) {
  command* const older = settled.in_graph_.older;
  auto kept = std::move(settled.kept_);
  std::vector<std::shared_ptr<void>> unused;
  for (auto each = kept->upper_bound(older != nullptr ? older->serial_ : 0); each != kept->end();
       each = kept->erase(each)) {
    unused.push_back(std::move(each->second));
  }
  if (older == nullptr) return unused;
  if (!older->kept_ || kept->size() > older->kept_->size()) kept.swap(older->kept_);
  if (kept) older->kept_->merge(*kept);
  return unused;
}

bool command_graph::has_work_since(std::uint64_t serial) {
  const std::lock_guard lock(mutex);
  return work_.newest != nullptr && work_.newest->serial_ >= serial;
}

void command_graph::keep_for_work_since(std::uint64_t serial, const std::shared_ptr<void>& object) {
  const std::lock_guard lock(mutex);
  if (work_.newest == nullptr || work_.newest->serial_ < serial) return;
  auto& kept = work_.newest->kept_;
  if (!kept) kept = std::make_unique<decltype(command::kept_)::element_type>();
  kept->emplace(serial, object);
}

bool command_graph::is_device_busy() {
  const std::lock_guard lock(mutex);
  return ready_others_ != 0;
}

void command_graph::release_all_holds() {
  command_list holds;
  {
    const std::lock_guard lock(mutex);
    holds_.for_each([&](const command& each) { holds.push_back(each.self_); });
  }
  for (const std::shared_ptr<command>& held : holds) command::release(held);
}

/// Lets the work that is under way end, so that the child has its results. It may be waiting for this very
/// thread, so the wait is short.
void command_graph::pause_for_fork() {
  command_graph& graph = the_graph();
  ++graph.forks_under_way_;
  const auto start = std::chrono::steady_clock::now();
  std::uint64_t oldest = 0;
  const auto is_quiet = [&] {
    const std::lock_guard lock(graph.mutex);
    oldest = graph.work_.oldest != nullptr ? graph.work_.oldest->serial_ : 0;
    if (oldest == graph.too_slow_for_fork_) return true;
    const bool awaits_tasks = running_command == nullptr && std::chrono::steady_clock::now() < start + 20ms;
    return graph.ready_others_ == 0 && (graph.ready_program_tasks_ == 0 || !awaits_tasks);
  };
  if (poll_until(is_quiet, 1s)) return;
  const std::lock_guard lock(graph.mutex);
  graph.too_slow_for_fork_ = oldest;
}

void command_graph::resume_after_fork() { --the_graph().forks_under_way_; }

/// The commands keep themselves alive, so none of the program's destructors runs twice.
void command_graph::leave_all_to_parent() {
  command_graph& graph = the_graph();
  std::exchange(graph.work_, {}).for_each([](command& each) {
    each.is_left_to_parent_ = true;
    each.stage_ = command::stage::settled;
    if (each.owner) each.owner->leave_to_parent(each);
  });
  // Only this thread's host accessors go on holding their buffers.
  std::exchange(graph.holds_, {}).for_each([&](command& held) {
    held.successors_.clear();
    held.predecessors_.clear();
    held.waiters_ = nullptr;
    held.unmet_dependencies_ = 1;
    if (held.maker_ == this_agent() && !held.is_released_) return graph.holds_.push_back(held);
    held.is_released_ = true;
    held.stage_ = command::stage::settled;
  });
  graph.ready_program_tasks_ = graph.ready_others_ = graph.counted_waiters_ = 0;
  graph.ready_write_backs_.clear();
  graph.has_ready_write_backs_ = false;
  graph.forks_under_way_ = 0;
}

}  // namespace cohort::runtime
