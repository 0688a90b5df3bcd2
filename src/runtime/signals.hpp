// For signal handlers that share a signal with the program.
#pragma once

#include <csignal>

namespace cohort::runtime {

/// Gives the calling thread a stack for handlers, unless it has one, so that they run even when its own is
/// full.
void provide_signal_stack();

/// From a handler: does what `earlier` would have done with the signal.
void pass_on(const struct sigaction& earlier, int number, siginfo_t* info, void* context);

}  // namespace cohort::runtime
