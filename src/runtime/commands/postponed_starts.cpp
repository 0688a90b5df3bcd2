#include "runtime/commands/postponed_starts.hpp"

#include <algorithm>
#include <atomic>
#include <list>
#include <system_error>

#include "runtime/host_threads.hpp"
#include "support/fork.hpp"

namespace cohort::runtime {
namespace {

constexpr std::chrono::microseconds between_rounds{100};
constexpr std::uint64_t idle_rounds_until_end = 100;

struct postponed_start {
  const command* ready;
  std::function<void(bool)> start;
  std::uint64_t round;
};

struct postponed_starts {
  static void leave_to_parent() {
    auto& all = process_wide<postponed_starts>();
    all.list.clear();
    all.is_watched = false;
  }

  /// It polls, so that to postpone a start wakes nobody.
  void watch() {
    std::unique_lock<std::mutex> lock(mutex);
    while (!list.empty() || round - last_busy_round < idle_rounds_until_end) {
      lock.unlock();
      std::this_thread::sleep_for(between_rounds);
      lock.lock();
      while (!list.empty() && list.front().round != round) {
        const auto task = [start = std::move(list.front().start)] { start(false); };
        list.pop_front();
        lock.unlock();
        run_runtime_task(task);
        lock.lock();
      }
      ++round;
    }
    is_watched = false;
  }

  fork_safe_mutex mutex{{.in_child = leave_to_parent}};
  std::list<postponed_start> list;
  std::atomic<bool> is_watched = false;
  std::uint64_t round = 0;
  std::uint64_t last_busy_round = 0;
};

}  // namespace

void postpone_start(const command& ready, std::function<void(bool)> start) {
  if (is_runtime_thread) return run_runtime_task([start = std::move(start)] { start(false); });
  auto& all = process_wide<postponed_starts>();
  std::unique_lock<std::mutex> lock(all.mutex);
  try {
    if (!all.is_watched) start_runtime_thread([&all] { all.watch(); });
  } catch (const std::system_error&) {
    lock.unlock();
    return start(true);
  }
  all.is_watched = true;
  all.last_busy_round = all.round;
  all.list.push_back({&ready, std::move(start), all.round});
}

void start_postponed(const std::function<bool(const command&)>& is_wanted) {
  for (auto& all = process_wide<postponed_starts>(); all.is_watched;) {
    std::unique_lock<std::mutex> lock(all.mutex);
    const auto found =
        std::ranges::find_if(all.list, [&](const auto& each) { return is_wanted(*each.ready); });
    if (found == all.list.end()) return;
    const std::function<void(bool)> start = std::move(found->start);
    all.list.erase(found);
    lock.unlock();
    start(true);
  }
}

}  // namespace cohort::runtime
