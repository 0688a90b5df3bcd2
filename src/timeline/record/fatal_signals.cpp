#include "timeline/record/fatal_signals.hpp"

#include <poll.h>
#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <utility>

#include "support/signals.hpp"
#include "support/threads.hpp"

namespace cohort::runtime {
namespace {

constexpr int fatal_signals[] = {SIGABRT, SIGSEGV, SIGBUS,  SIGILL,  SIGFPE,  SIGTRAP, SIGTERM, SIGINT,
                                 SIGHUP,  SIGQUIT, SIGPIPE, SIGALRM, SIGXCPU, SIGUSR1, SIGUSR2};

struct sigaction earlier_actions[NSIG];
sem_t asked;
constinit std::atomic<unsigned> requests = 0;
constinit std::atomic<unsigned> answers = 0;
constinit std::atomic<pid_t> savers_process = 0;
constinit std::atomic<pid_t> saver = 0;

/// Programs handle these in order to go on, and so often that each must cost nothing.
bool is_routine(int number) {
  return number == SIGPIPE || number == SIGALRM || number == SIGUSR1 || number == SIGUSR2;
}

void save_when_asked(saving_actions actions) {
  saver = gettid();
  while (true) {
    timespec deadline{};
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_nsec += 100'000'000;
    deadline.tv_sec += deadline.tv_nsec / 1'000'000'000;
    deadline.tv_nsec %= 1'000'000'000;
    if (sem_clockwait(&asked, CLOCK_MONOTONIC, &deadline) != 0) {
      actions.prepare();
      continue;
    }
    const unsigned request = requests;
    actions.save();
    answers = request;
  }
}

/// The interrupted thread may hold a lock that the other needs, so it does not wait for ever.
void ask_and_wait() {
  if (savers_process != getpid() || saver == gettid()) return;
  const int error = errno;
  const unsigned request = ++requests;
  sem_post(&asked);
  for (int milliseconds = 0; answers < request && milliseconds < 20'000; ++milliseconds) poll(nullptr, 0, 1);
  errno = error;
}

void on_fatal_signal(int number, siginfo_t* info, void* context) {
  ask_and_wait();
  pass_on(earlier_actions[number], number, info, context);
}

void take_signals() {
  for (const int number : fatal_signals) {
    struct sigaction& earlier = earlier_actions[number];
    sigaction(number, nullptr, &earlier);
    if (earlier.sa_handler == SIG_IGN || (earlier.sa_handler != SIG_DFL && is_routine(number))) continue;
    struct sigaction action{};
    action.sa_sigaction = on_fatal_signal;
    // The earlier handler may leave by a jump. And a second Ctrl-C must not cut the first one's work short.
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | (earlier.sa_flags & SA_RESTART);
    sigaction(number, &action, nullptr);
  }
  std::at_quick_exit(ask_and_wait);
}

}  // namespace

void save_before_fatal_signals(saving_actions actions) {
  sem_init(&asked, 0, 0);
  start_runtime_thread([actions] { save_when_asked(actions); });
  if (gettid() == getpid()) provide_signal_stack();
  if (savers_process.exchange(getpid()) == 0) take_signals();  // A forked child has the handlers already.
}

}  // namespace cohort::runtime
