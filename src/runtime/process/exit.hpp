// What is left to do when the process exits: finish submitted work, and print errors that nobody collected.
#pragma once

#include <functional>
#include <memory>

#include "runtime/commands/queue.hpp"
#include "runtime/modules.hpp"

namespace cohort::runtime {

void finish_at_exit(const std::shared_ptr<queue>& live);

/// Before each submission. One from a static destructor or an atexit handler has the work finished once more.
void expect_work_at_exit();

/// Waits for every command submitted so far, on every queue, but for those that wait for the caller's own
/// host task or host accessors. For a library that is `closing`, other modules' host tasks may go on.
void finish_submitted_work(const module_span* closing = nullptr) noexcept;

/// True once the runtime's exit handler has begun.
bool is_exiting();

/// Runs after the queues have emptied, and again if more is submitted after that.
void run_last_at_exit(std::function<void()> task);

}  // namespace cohort::runtime
