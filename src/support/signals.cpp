#include "support/signals.hpp"

#include <sys/mman.h>

#include <initializer_list>
#include <new>

namespace cohort::inline support {

outside_signals_blocked::outside_signals_blocked() {
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT, SIGPIPE, SIGXFSZ, SIGURG,
                        SIGPROF, SIGVTALRM}) {
    sigdelset(&blocked, own);
  }
  pthread_sigmask(SIG_SETMASK, &blocked, &before_);
}

outside_signals_blocked::~outside_signals_blocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

void provide_signal_stack() {
  constexpr std::size_t bytes = std::size_t{256} * 1024;
  stack_t own{};
  if (sigaltstack(nullptr, &own) == 0 && own.ss_size >= bytes) return;
  own = {mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0), 0,
         bytes};
  if (own.ss_sp == MAP_FAILED) throw std::bad_alloc();
  sigaltstack(&own, nullptr);
}

void pass_on(const struct sigaction& earlier, int number, siginfo_t* info, void* context) {
  if ((static_cast<unsigned>(earlier.sa_flags) & SA_RESETHAND) != 0) std::signal(number, SIG_DFL);
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
    sigaction(number, &earlier, nullptr);
    const bool repeats_by_itself = info->si_code > 0 && (number == SIGSEGV || number == SIGBUS);
    if (!repeats_by_itself) std::raise(number);
    return;
  }
  sigset_t blocked = earlier.sa_mask;
  if ((earlier.sa_flags & SA_NODEFER) == 0) sigaddset(&blocked, number);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(number, info, context);
  } else {
    earlier.sa_handler(number);
  }
}

}  // namespace cohort::inline support
