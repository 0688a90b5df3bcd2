// Gives up the core now and then while a worker only waits, since what it waits for may need that core.
#pragma once

#include <cstdint>
#include <thread>

namespace cohort::cpu {

class backoff {
 public:
  /// Returns whether it has given way.
  bool note_idle_turn() {
    if (++idle_turns_ % 64 != 0) return false;
    std::this_thread::yield();
    return true;
  }
  void note_progress() { idle_turns_ = 0; }

 private:
  std::uint32_t idle_turns_ = 0;
};

}  // namespace cohort::cpu
