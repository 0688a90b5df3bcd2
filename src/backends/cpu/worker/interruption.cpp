// Faults that a signal handler finds. It may have interrupted malloc, so it only notes the facts, and the
// report is made on the worker's own stack.
#include <utility>

#include "backends/cpu/worker/scheduler.hpp"
#include "support/text.hpp"

namespace cohort::cpu {

void scheduler::fail_in_handler(const check::rule& broken, const siginfo_t& cause) {
  check::call_chain = 0;
  if (!launch_->has_failed.exchange(true)) {
    interruption_ = {&broken, current_item(), cause.si_addr, cause.si_code != SI_KERNEL,
                     check::capture_frames()};
    check::cohort_found_fault();
  }
  return_to_thread();
}

void scheduler::report_interruption() {
  const interruption fault = std::exchange(interruption_, {});
  std::string act = "keeps coming back to the same state";
  if (fault.broken == &check::rules::stack_overflow)
    act = text("needed more than ", stack_pool::stack_bytes / 1024, " KiB");
  if (fault.broken == &check::rules::invalid_access)
    act =
        fault.has_address ? text("touched address ", fault.address) : "touched an address that cannot exist";
  launch_->found.keep({fault.broken,
                       group_->linear_id,
                       {{{{}, fault.frames.stack()}, text("work-item ", fault.item, ' ', act)}}});
}

}  // namespace cohort::cpu
