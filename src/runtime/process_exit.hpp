// What is left to do when the process exits: finish submitted work, and print errors that nobody collected.
#pragma once

#include <functional>
#include <memory>

#include "runtime/queue.hpp"

namespace cohort::runtime {

void finish_at_exit(const std::shared_ptr<queue>& live);

/// Runs after the queues have emptied.
void run_last_at_exit(std::function<void()> task);

}  // namespace cohort::runtime
