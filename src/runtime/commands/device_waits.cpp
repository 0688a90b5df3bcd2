#include "runtime/commands/device_waits.hpp"

#include <list>
#include <sycl/exception.hpp>
#include <utility>

#include "runtime/host_threads.hpp"
#include "support/fork.hpp"

namespace cohort::runtime {
namespace {

/// Half of the fewest threads that a pool has.
constexpr int most_blocking = 2;

struct polled_wait {
  std::span<const std::shared_ptr<device_event>> events;
  std::function<void()> then;
  std::size_t done = 0;

  bool is_over() try {
    while (done < events.size() && events[done]->is_done()) ++done;
    return done == events.size();
  } catch (const sycl::exception&) {
    return true;  // Waiting for the event reports the cause.
  }
};

struct device_waits {
  static void start_afresh() {
    auto& waits = process_wide<device_waits>();
    waits.arrivals.clear();
    waits.blocking = 0;
    waits.is_polled = false;
  }

  fork_safe_mutex mutex{{.in_child = start_afresh}};
  std::list<polled_wait> arrivals;
  int blocking = 0;
  bool is_polled = false;
};

void poll() {
  auto& waits = process_wide<device_waits>();
  std::list<polled_wait> pending;
  while (true) {
    {
      const std::lock_guard lock(waits.mutex);
      pending.splice(pending.end(), waits.arrivals);
      waits.is_polled = !pending.empty();
      if (pending.empty()) return;
    }
    const auto start = std::chrono::steady_clock::now();
    for (auto each = pending.begin(); each != pending.end();) {
      if (!each->is_over()) {
        ++each;
        continue;
      }
      each->then();
      each = pending.erase(each);
    }
    end_clearing_up();
    // However many wait, polling takes at most half of a core.
    std::this_thread::sleep_for(std::chrono::steady_clock::now() - start + std::chrono::microseconds(20));
  }
}

}  // namespace

bool begin_blocking_wait() {
  auto& waits = process_wide<device_waits>();
  const std::lock_guard lock(waits.mutex);
  if (waits.blocking == most_blocking) return false;
  ++waits.blocking;
  return true;
}

void end_blocking_wait() {
  auto& waits = process_wide<device_waits>();
  const std::lock_guard lock(waits.mutex);
  --waits.blocking;
}

void poll_for(std::span<const std::shared_ptr<device_event>> events, std::function<void()> then) {
  auto& waits = process_wide<device_waits>();
  std::unique_lock<std::mutex> lock(waits.mutex);
  waits.arrivals.push_back({events, std::move(then)});
  if (std::exchange(waits.is_polled, true)) return;
  lock.unlock();
  run_runtime_task(poll);
}

}  // namespace cohort::runtime
