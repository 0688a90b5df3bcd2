#include "runtime/process_exit.hpp"

#include <cstdlib>

#include "runtime/host_threads.hpp"

namespace cohort::runtime {
namespace {

struct exit_duties {
  std::mutex mutex;
  std::vector<std::weak_ptr<queue>> queues;
  std::vector<std::function<void()>> last_tasks;
};

void carry_out();

exit_duties& duties() {
  // The first queue gets here after the GPU driver has started, so this runs before the driver shuts down.
  static exit_duties* const all = (std::atexit(carry_out), new exit_duties);
  return *all;
}

void carry_out() {
  std::unique_lock lock(duties().mutex);
  const auto queues = duties().queues;
  lock.unlock();
  for (const std::weak_ptr<queue>& each : queues) {
    const auto live = each.lock();
    if (!live) continue;
    if (!is_runtime_thread) live->wait();
    live->errors->print_uncollected();
  }
  lock.lock();
  for (const auto& task : duties().last_tasks) task();
}

}  // namespace

void finish_at_exit(const std::shared_ptr<queue>& live) {
  const std::lock_guard lock(duties().mutex);
  auto& queues = duties().queues;
  if (queues.size() == queues.capacity())
    std::erase_if(queues, [](const auto& each) { return each.expired(); });
  queues.push_back(live);
}

void run_last_at_exit(std::function<void()> task) {
  const std::lock_guard lock(duties().mutex);
  duties().last_tasks.push_back(std::move(task));
}

}  // namespace cohort::runtime
