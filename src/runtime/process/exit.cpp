#include "runtime/process/exit.hpp"

#include <cstdlib>

#include "runtime/commands/command_graph.hpp"
#include "runtime/memory/buffer.hpp"
#include "support/threads.hpp"

namespace cohort::runtime {
namespace {

struct watched_queue {
  std::weak_ptr<queue> state;
  /// Owned, because another thread may be halfway through destroying the queue when the process exits.
  std::shared_ptr<error_log> errors;
  std::uint32_t generation = fork_generation();
};

struct exit_duties {
  fork_safe_mutex mutex;
  std::vector<watched_queue> queues;
  std::vector<std::function<void()>> last_tasks;
};

constinit std::atomic<bool> has_exit_begun = false;
constinit std::atomic<bool> is_handler_due = false;
constinit thread_local bool is_exiting_thread = false;
/// A thread that never stops submitting must not keep the process from ending.
constinit std::atomic<int> rounds_left_for_other_threads = 64;

/// Reports a failure, since nobody could catch it.
void attempt(const std::function<void()>& duty) noexcept {
  try {
    duty();
  } catch (const std::exception& failure) {
    fail_process(failure.what());
  }
}

void carry_out() {
  has_exit_begun = is_exiting_thread = true;
  is_handler_due = false;
  auto& duties = process_wide<exit_duties>();
  std::unique_lock<std::mutex> lock(duties.mutex);
  const auto queues = duties.queues;
  lock.unlock();
  the_graph().release_all_holds();
  if (!is_runtime_thread) finish_submitted_work();
  for (const watched_queue& each : queues) {
    // A native library may have put work of its own in the stream.
    const bool may_wait = !is_runtime_thread && each.generation == fork_generation();
    if (const auto live = each.state.lock(); live && may_wait) attempt([&] { live->drain(); });
    each.errors->print_uncollected();
  }
  if (!is_runtime_thread) attempt(prepare_write_backs);
  if (is_handler_due) return;
  lock.lock();
  const auto tasks = duties.last_tasks;
  lock.unlock();
  for (const auto& task : tasks) attempt(task);
}

}  // namespace

// A handler that is registered during exit runs as soon as the current one returns.
void expect_work_at_exit() {
  if (is_handler_due.load(std::memory_order_relaxed)) return;
  if (has_exit_begun && !is_exiting_thread && rounds_left_for_other_threads <= 0) return;
  if (is_handler_due.exchange(true)) return;
  if (!is_exiting_thread) --rounds_left_for_other_threads;
  std::atexit(carry_out);
}

void finish_at_exit(const std::shared_ptr<queue>& live) {
  // The first queue gets here after the GPU driver has started, so its work ends before the driver does.
  expect_work_at_exit();
  auto& duties = process_wide<exit_duties>();
  const std::lock_guard lock(duties.mutex);
  auto& queues = duties.queues;
  if (queues.size() == queues.capacity()) {
    std::erase_if(queues, [](const auto& each) { return each.state.expired(); });
    queues.reserve(2 * queues.size());
  }
  queues.push_back({live, live->errors});
}

void finish_submitted_work(const module_span* closing) noexcept {
  attempt([&] { the_graph().wait_for_all(closing); });
  attempt(device_backlog::drain_all);
}

bool is_exiting() { return has_exit_begun; }

void run_last_at_exit(std::function<void()> task) {
  auto& duties = process_wide<exit_duties>();
  const std::lock_guard lock(duties.mutex);
  duties.last_tasks.push_back(std::move(task));
}

}  // namespace cohort::runtime
