// What a worker does besides in a checked run: it gives each resident group a monitor, takes part in race
// detection, and ends a launch that spins in vain.
#pragma once

#include <csignal>
#include <forward_list>

#include "backends/cpu/fibers/fiber_group.hpp"

namespace cohort::cpu {

/// One for each worker and checked launch.
class supervisor {
 public:
  supervisor(kernel_run& launch, std::uint32_t worker_index);
  supervisor(const supervisor&) = delete;
  supervisor& operator=(const supervisor&) = delete;
  ~supervisor();

  /// Before the group's first work-item runs.
  void begin(fiber_group& group);

  void note_progress() { spins_.note_progress(); }
  void note_idle() { spins_.note_idle(); }
  /// For a work-item that has yielded.
  void watch_spin(const fiber_group& group, const check::poll& read);

 private:
  static void on_tick(int signal, siginfo_t* cause, void* context);

  kernel_run& launch_;
  check::spin_watch spins_;
  std::forward_list<check::group_monitor> monitors_;
};

}  // namespace cohort::cpu
