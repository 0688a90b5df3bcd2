// Commands whose start would block, and so must not run in submit.
//
// Most are waited for at once, and to hand one to another thread would cost more than a small one takes. So
// each lies here for a moment first, and whoever waits for it starts it.
#pragma once

#include <functional>

namespace cohort::runtime {

class command;

/// `start` is called once, and must not throw. It is told whether its thread is waiting for the command.
void postpone_start(const command& ready, std::function<void(bool is_awaited)> start);

/// Starts on this thread those that are wanted, and any that this makes ready.
void start_postponed(const std::function<bool(const command&)>& is_wanted);

}  // namespace cohort::runtime
