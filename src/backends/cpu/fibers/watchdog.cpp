#include "backends/cpu/fibers/watchdog.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <utility>

#include "backends/cpu/check/spin_watch.hpp"
#include "backends/cpu/stacks/sanitizers.hpp"

namespace cohort::cpu {
namespace {

/// Ignored unless it has a handler, and debuggers do not stop for it.
constexpr int tick_signal = SIGURG;

bool take_signal(tick_handler on_tick) {
  struct sigaction action{};
  sigaction(tick_signal, nullptr, &action);
  // Sanitizers put signals off until later, on another stack.
  if (action.sa_handler != SIG_DFL || sanitizer_notes::are_wanted()) return false;
  action.sa_sigaction = on_tick;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER;  // The handler may leave by a jump.
  return sigaction(tick_signal, &action, nullptr) == 0;
}

}  // namespace

void start_watchdog(tick_handler on_tick) {
  static const bool has_signal = take_signal(on_tick);
  static constinit thread_local bool is_started = false;
  if (!has_signal || std::exchange(is_started, true)) return;

  // By system calls, since the C library's wrappers need -lrt before glibc 2.34.
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = tick_signal;
  event._sigev_un._tid = gettid();
  int timer = 0;
  if (syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0) return;
  constexpr timespec period{0, check::spin_watch::tick_nanoseconds};
  constexpr itimerspec ticks{period, period};
  syscall(SYS_timer_settime, timer, 0, &ticks, nullptr);
}

}  // namespace cohort::cpu
