// Starting the runtime's threads, and telling them from the program's.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <set>
#include <vector>

namespace cohort::inline support {

/// True on the runtime's own threads, which must not wait for the queues to empty.
inline constinit thread_local bool is_runtime_thread = false;

/// The thread takes nothing from the one that starts it: it has the process's processors and the default
/// floating-point environment, and leaves signals from outside to the program's threads.
/// Throws std::system_error if the system refuses it.
void start_runtime_thread(std::function<void()> body);

/// Empty if the system does not tell.
std::vector<pid_t> threads_of_process();

/// Those that start_runtime_thread has started, once they run.
std::set<pid_t> runtime_threads();

/// The execution agent: the calling thread, or the host task that it runs. Unlike a thread's id, it is never
/// reused.
std::uint64_t this_agent();
void become_new_agent();

}  // namespace cohort::inline support
