// Threads for host tasks and for waits on another device, and how any thread of the runtime waits.
#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace cohort::runtime {

/// Never queues behind another task, which might be waiting for this one.
void run_on_host_thread(std::function<void()> task);

/// True on the runtime's own threads, which must not wait for the queues to empty.
inline constinit thread_local bool is_runtime_thread = false;

/// Sleeping and waking cost more than a short kernel, so a waiter first offers its core for a moment.
template <class Condition>
bool spin_briefly_until(const Condition& holds) {
  if (holds()) return true;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(50);
  while (std::chrono::steady_clock::now() < deadline) {
    std::this_thread::yield();
    if (holds()) return true;
  }
  return false;
}

}  // namespace cohort::runtime
