// Threads for host tasks and for the runtime's own tasks, and how any thread of the runtime waits.
#pragma once

#include <chrono>
#include <functional>
#include <thread>

#include "support/threads.hpp"

namespace cohort::runtime {

// Each of these has a few threads, and gets more only while none of them ends a task. So tasks may wait for
// each other. A task must not throw.

/// Throws std::system_error if there is no thread, and the system refuses one.
void run_program_task(std::function<void()> task);
/// For transfers and the like, which never queue behind the program's tasks. With no thread, it runs here.
void run_runtime_task(const std::function<void()>& task);

/// A runtime thread that has settled a command still has to destroy it, and perhaps its queue's handler.
/// It calls the first before it settles one, and the second once it holds nothing more.
void begin_clearing_up();
void end_clearing_up();
bool is_other_thread_clearing_up();
/// Before waiting for a command, since a thread that clears up may have kept the next task for itself.
void prepare_to_block();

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

/// For waits so rare that nobody announces their end. Returns false if `patience` ran out.
template <class Condition>
bool poll_until(const Condition& holds, std::chrono::nanoseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!holds()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return true;
}

}  // namespace cohort::runtime
