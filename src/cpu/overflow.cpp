#include "cpu/overflow.hpp"

#include <sys/mman.h>

#include <csignal>
#include <mutex>

#include "cpu/scheduler.hpp"
#include "runtime/text.hpp"

namespace cohort::cpu {
namespace {

constexpr std::size_t handler_stack_bytes = std::size_t{256} * 1024;

struct sigaction earlier_action;

void pass_on(int number, siginfo_t* info, void* context) {
  if ((static_cast<unsigned>(earlier_action.sa_flags) & SA_RESETHAND) != 0) std::signal(number, SIG_DFL);
  if (earlier_action.sa_handler == SIG_DFL || earlier_action.sa_handler == SIG_IGN) {
    sigaction(number, &earlier_action, nullptr);
    if (info->si_code <= 0) std::raise(number);  // A real fault repeats by itself.
    return;
  }
  sigset_t blocked = earlier_action.sa_mask;
  if ((earlier_action.sa_flags & SA_NODEFER) == 0) sigaddset(&blocked, number);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  if ((earlier_action.sa_flags & SA_SIGINFO) != 0) {
    earlier_action.sa_sigaction(number, info, context);
  } else {
    earlier_action.sa_handler(number);
  }
}

void on_fault(int number, siginfo_t* info, void* context) {
  if (target::worker.launch == nullptr || info->si_code <= 0) return pass_on(number, info, context);
  if (!this_scheduler->stacks().is_guard(info->si_addr)) {
    if (!target::is_checked() || check::call_chain == 0 || sanitizer_notes::are_wanted())
      return pass_on(number, info, context);
    // A crash would lose the reports of the faults that led to it.
    this_scheduler->fail(check::rules::invalid_access, [&]() -> evidence_list {
      const std::string address = info->si_code == SI_KERNEL ? "an address that cannot exist"
                                                             : runtime::text("address ", info->si_addr);
      return {
          {{{}, check::capture_stack()}, runtime::text("work-item ", current_item(), " touched ", address)}};
    });
  }
  this_scheduler->fail(check::rules::stack_overflow, []() -> evidence_list {
    return {{{{}, check::capture_stack()},
             runtime::text("work-item ", current_item(), " needed more than ", stack_pool::stack_bytes / 1024,
                           " KiB")}};
  });
}

}  // namespace

void watch_for_overflow() {
  stack_t own{};
  own.ss_size = handler_stack_bytes;
  own.ss_sp =
      mmap(nullptr, own.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (own.ss_sp == MAP_FAILED) throw std::bad_alloc();
  sigaltstack(&own, nullptr);

  static std::once_flag installed;
  std::call_once(installed, [] {
    struct sigaction action{};
    action.sa_sigaction = on_fault;
    // The handler leaves by a jump, so the signal must not be left blocked.
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    sigaction(SIGSEGV, &action, &earlier_action);
  });
}

}  // namespace cohort::cpu
