// Does a last piece of work when a signal is about to end the process.
#pragma once

namespace cohort::runtime {

struct last_words {
  /// Little may be done in a signal handler, so a thread of its own calls this while the handler waits.
  void (*say)();
  /// That thread also calls this, ten times a second.
  void (*prepare)();
};

/// Once in each process. A signal then goes on to the handler that the program had before, if any.
void arrange_last_words(last_words words);

}  // namespace cohort::runtime
