// Lets a task wait for a device's events, without a thread for each task that waits.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "runtime/executor.hpp"

namespace cohort::runtime {

/// To block a thread ends a wait soonest, but only a few may. If this returns true, call the second after.
bool begin_blocking_wait();
void end_blocking_wait();

/// Calls `then` on a thread of the runtime, once none of `events` would block. They must last until then.
void poll_for(std::span<const std::shared_ptr<device_event>> events, std::function<void()> then);

}  // namespace cohort::runtime
