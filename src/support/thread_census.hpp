// What the process's threads are doing, for telling a deadlock from a long wait.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <optional>

namespace cohort::inline support {

/// How often each has been taken off its processor. One whose count is the same later has not run.
using parked_threads = std::map<pid_t, std::uint64_t>;

struct thread_census {
  /// Those that could run the program's code, other than in a host task.
  std::size_t program_threads = 0;
  /// Those among them that only another thread of the program can wake, as an idle one of OpenMP is. None
  /// counts if a signal handler or a driver might do it, or a thread of the runtime is still running.
  parked_threads parked;
};

/// Nothing if the system does not tell. A thread that waits for `held_lock` is not parked.
std::optional<thread_census> take_thread_census(const void* held_lock);

}  // namespace cohort::inline support
