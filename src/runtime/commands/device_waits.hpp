// Lets a task wait for a device's events, without a thread for each task that waits.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "runtime/device.hpp"

namespace cohort::runtime {

using device_events = std::vector<std::shared_ptr<device_event>>;

/// To block a thread ends a wait soonest, but only a few may. If this returns true, call the second after.
bool begin_blocking_wait();
void end_blocking_wait();

/// Calls `then` on a thread of the runtime, once none of `events` would block. They must last until then.
void poll_for(const device_events& events, std::function<void()> then);

}  // namespace cohort::runtime
