// How the runtime shares signals with the program.
#pragma once

#include <csignal>

namespace cohort::inline support {

/// While it lives, this thread and those that it starts get only the signals that they cause themselves.
class outside_signals_blocked {
 public:
  outside_signals_blocked();
  outside_signals_blocked(const outside_signals_blocked&) = delete;
  outside_signals_blocked& operator=(const outside_signals_blocked&) = delete;
  ~outside_signals_blocked();

 private:
  sigset_t before_;
};

/// Gives the calling thread a stack for handlers, unless it has one, so that they run even when its own is
/// full.
void provide_signal_stack();

/// From a handler: does what `earlier` would have done with the signal.
void pass_on(const struct sigaction& earlier, int number, siginfo_t* info, void* context);

}  // namespace cohort::inline support
