// A resident work-group that runs on fibers.
#pragma once

#include <vector>

#include "backends/cpu/fibers/group_waits.hpp"
#include "backends/cpu/launch/resident_group.hpp"
#include "backends/cpu/stacks/fiber.hpp"

namespace cohort::cpu {

struct fiber_group : resident_group {
  /// Until a work-item has to wait, the group runs as a plain loop, and `waits` and `contexts` are not set
  /// up.
  bool is_tracked = false;
  bool has_begun = false;  ///< Kept up only in a checked or seeded run.
  group_waits waits;
  std::vector<fiber_context> contexts;  ///< By local linear id, and one more: see target::handoff_state.
  std::uint32_t simulated_core = 0;     ///< Only in a seeded run.

  void track() {
    is_tracked = true;
    waits.reset(size, static_cast<std::uint32_t>(target::worker.width), monitor);
    contexts.resize(size + 1);
  }

  /// A line for each collective that is waited in: its site, who came and who did not.
  evidence_list describe_waits() const {
    evidence_list lines;
    for (const open_wait& wait : waits.open_waits())
      lines.push_back(
          describe_wait(wait, monitor != nullptr ? monitor->calls.peek(wait.came.front()) : nullptr));
    return lines;
  }
};

}  // namespace cohort::cpu
