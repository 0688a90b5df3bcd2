// The runtime's side of the loop over work-items that a kernel begins as (target::walk_rows).
//
// The loop tells nobody as its work-items start and return. So they are counted here, when one has to wait or
// the loop ends.
#pragma once

#include "backends/cpu/fibers/fiber_group.hpp"

namespace cohort::cpu {

class plain_loop {
 public:
  /// The next call of the kernel is to run the work-items from `first` up to `end`.
  void begin(fiber_group& group, std::uint32_t first, std::uint32_t end) {
    first_ = first;
    target::worker.item = target::item_index{first};
    target::worker.end = end;
    if (!group.stamps.awaits_first_end()) [[likely]]
      return;
    target::worker.end = first + 1;  // The loop pauses there, so that the first end can be stamped.
    group.stamps.stamp_start();
  }

  /// The running work-item has to wait, so those after it will start on other fibers.
  void interrupt(fiber_group& group) {
    if (!group.is_tracked) {
      group.track();
      first_ = 0;  // The loop may have paused for the timeline.
    }
    group.waits.note_started(current_item() + 1);
    if (first_ != current_item()) group.waits.retire(first_, current_item());
  }

  /// The loop has reached its end, which it returns.
  std::uint32_t finish(fiber_group& group) const {
    group.stamps.stamp_first_end();
    if (group.is_tracked) {
      group.waits.note_started(target::worker.end);
      group.waits.retire(first_, target::worker.end);
    }
    return target::worker.end;
  }

 private:
  std::uint32_t first_ = 0;
};

}  // namespace cohort::cpu
