// What host code does to memory that commands use, and who that code counts as.
#pragma once

#include <atomic>

#include "backends/cpu/check/memory/arena.hpp"

namespace cohort::runtime {
class command;
}

namespace cohort::check {

/// Set for each page of ordinary memory that a copy uses, and for some others.
extern constinit std::atomic<bool> watch_flags[1 << 16];
inline std::atomic<bool>& watch_flag_of(std::uintptr_t address) {
  return watch_flags[address / page_size % std::size(watch_flags)];
}

/// Takes any access at all, on any thread. `code` is the return address of its hook.
void examine_on_host(address_range touched, access_kind kind, std::uintptr_t code);

[[gnu::always_inline]] inline void on_host_access(address_range touched, access_kind kind,
                                                  std::uintptr_t code) {
  if (arena.holds(touched.start) || watch_flag_of(touched.start).load(std::memory_order_relaxed)) [[unlikely]]
    examine_on_host(touched, kind, code);
}

/// Host code has used an atomic or a mutex. If it is a host task, it may thereby be in step with the
/// program's threads, and counts as one of them from now on.
void note_host_synchronisation();

/// While one lives, what the thread does is the runtime's own work. A static runtime runs through the hooks
/// too.
class runtime_work {
 public:
  runtime_work();
  runtime_work(const runtime_work&) = delete;
  runtime_work& operator=(const runtime_work&) = delete;
  ~runtime_work();
};

struct moment;

// The caller of these holds the history's lock.

void begin_host_task(const runtime::command& task);
void end_host_task(const runtime::command& task);
/// The thread submits a command, or waits for one. False if it is the runtime's own, and runs no host task.
bool act_as_host();
/// The present of the calling thread.
moment host_moment();

}  // namespace cohort::check
