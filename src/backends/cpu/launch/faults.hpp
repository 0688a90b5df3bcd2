// Ends a launch, from the fiber of a work-item that has broken a rule.
//
// Work-items that are under way are dropped without unwinding. Other workers stop when they see has_failed.
#pragma once

#include "backends/cpu/launch/resident_group.hpp"
#include "backends/cpu/launch/wait_report.hpp"
#include "backends/cpu/stacks/fiber.hpp"

namespace cohort::cpu {

/// `describe` makes the evidence, so that no string is left on the dropped stack.
template <class Describe>
[[noreturn, gnu::cold, gnu::noinline]] void fail_launch(const check::rule& broken,
                                                        const resident_group& culprit,
                                                        const Describe& describe) {
  check::call_chain = 0;
  kernel_run& launch = *running.launch;
  if (!launch.has_failed.exchange(true)) launch.found.add({&broken, culprit.linear_id, describe()});
  return_to_thread();
}

/// The same for one call of the running work-group. `describe` makes a line of text.
template <class Describe>
[[noreturn]] void fail_at(const check::rule& broken, call_site site, const Describe& describe) {
  fail_launch(broken, *running.group, [&]() -> evidence_list { return {{{site}, describe()}}; });
}

/// For a group function that host code has called.
[[noreturn, gnu::cold]] void abort_outside_kernel();

}  // namespace cohort::cpu
