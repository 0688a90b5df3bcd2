#include "runtime/process_exit.hpp"

#include <cstdlib>

#include "runtime/buffer.hpp"
#include "runtime/host_threads.hpp"

namespace cohort::runtime {
namespace {

struct watched_queue {
  std::weak_ptr<queue> state;
  /// Owned, because another thread may be halfway through destroying the queue when the process exits.
  std::shared_ptr<error_log> errors;
};

struct exit_duties {
  std::mutex mutex;
  std::vector<watched_queue> queues;
  std::vector<std::function<void()>> last_tasks;
};

constinit std::atomic<bool> has_exit_begun = false;

void carry_out();

exit_duties& duties() {
  // The first queue gets here after the GPU driver has started, so this runs before the driver shuts down.
  static exit_duties* const all = (std::atexit(carry_out), new exit_duties);
  return *all;
}

void carry_out() {
  has_exit_begun = true;
  std::unique_lock lock(duties().mutex);
  const auto queues = duties().queues;
  lock.unlock();
  release_host_accessors();
  for (const watched_queue& each : queues) {
    if (const auto live = each.state.lock(); live && !is_runtime_thread) live->wait();
    each.errors->print_uncollected();
  }
  if (!is_runtime_thread) bring_buffers_home();
  lock.lock();
  for (const auto& task : duties().last_tasks) task();
}

}  // namespace

void finish_at_exit(const std::shared_ptr<queue>& live) {
  const std::lock_guard lock(duties().mutex);
  auto& queues = duties().queues;
  if (queues.size() == queues.capacity())
    std::erase_if(queues, [](const auto& each) { return each.state.expired(); });
  queues.push_back({live, live->errors});
}

void finish_submitted_work() noexcept {
  if (is_runtime_thread) return;
  std::unique_lock lock(duties().mutex);
  const auto queues = duties().queues;
  lock.unlock();
  for (const watched_queue& each : queues) {
    try {
      if (const auto live = each.state.lock()) live->wait();
    } catch (const sycl::exception& failure) {
      fail_process(failure.what());
    }
  }
}

bool is_exiting() { return has_exit_begun; }

void run_last_at_exit(std::function<void()> task) {
  const std::lock_guard lock(duties().mutex);
  duties().last_tasks.push_back(std::move(task));
}

}  // namespace cohort::runtime
