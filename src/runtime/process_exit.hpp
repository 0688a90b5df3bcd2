// What is left to do when the process exits: finish submitted work, and print errors that nobody collected.
#pragma once

#include <functional>
#include <memory>

#include "runtime/queue.hpp"

namespace cohort::runtime {

void finish_at_exit(const std::shared_ptr<queue>& live);

/// Waits for every command submitted so far, on every queue. It may be called while a library is closed.
void finish_submitted_work() noexcept;

/// True once the runtime's exit handler has begun.
bool is_exiting();

/// Runs after the queues have emptied.
void run_last_at_exit(std::function<void()> task);

}  // namespace cohort::runtime
