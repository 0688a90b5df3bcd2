// Does a last piece of work when a signal is about to end the process.
#pragma once

namespace cohort::runtime {

struct saving_actions {
  /// Little may be done in a signal handler, so a thread of its own calls this while the handler waits.
  void (*save)();
  /// That thread also calls this, ten times a second.
  void (*prepare)();
};

/// Once in each process. A signal then goes on to the handler that the program had before, if any.
void save_before_fatal_signals(saving_actions actions);

}  // namespace cohort::runtime
