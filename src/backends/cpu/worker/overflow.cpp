#include "backends/cpu/worker/overflow.hpp"

#include <cohort/target/cpu/checks.hpp>
#include <mutex>

#include "backends/cpu/check/race_detector.hpp"
#include "backends/cpu/launch/fiber_host.hpp"
#include "backends/cpu/launch/running.hpp"
#include "support/signals.hpp"

namespace cohort::cpu {
namespace {

struct sigaction earlier_action;

void on_fault(int number, siginfo_t* info, void* context) {
  if (running.host != nullptr && info->si_code > 0) {
    if (running.host->stacks().is_guard(info->si_addr))
      running.host->fail_in_handler(check::rules::stack_overflow, *info);
    // A crash would lose the reports of the faults that led to it.
    if (target::is_checked() && check::call_chain != 0 && !running.host->has_sanitizer())
      running.host->fail_in_handler(check::rules::invalid_access, *info);
  }
  support::pass_on(earlier_action, number, info, context);
}

}  // namespace

void watch_for_overflow() {
  support::provide_signal_stack();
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
