// The runtime's side of direct handoff (target::handoff_state).
//
// Say lane 0 stops at a barrier, and lanes 1 to 31 could run. `open` lines those up. Each that stops at a
// barrier too switches to the next with no call of the runtime, and so without being counted. Lane 31, or the
// first that does anything else, does call the runtime. `close` then counts all before it in one step.
#pragma once

#include <utility>

#include "backends/cpu/fibers/fiber_group.hpp"
#include "backends/cpu/fibers/idle_fibers.hpp"

namespace cohort::cpu {

using target::stop_reason;

class handoff {
 public:
  /// Lines up `followers` lanes behind that of `step`. All have their fibers in `group.contexts`.
  void open(fiber_group& group, next_step step, std::uint32_t followers, const stop_reason& expected) {
    if (followers == 0) return;
    first_ = step;
    target::worker.handoff = {target::item_index{step.item + followers}, expected, expected.key(),
                              group.contexts.data()};
    target::worker.requests = group.waits.requests();
  }

  /// Tells the group's waits what the work-items before the running one have done. One must be open.
  [[gnu::noinline]] void close(fiber_group& group, idle_fibers& idle) const {
    const auto last = static_cast<std::uint32_t>(std::exchange(target::worker.handoff.last, {}));
    const fiber_context* const contexts = group.contexts.data();
    const std::uint32_t first = first_.item;
    const std::uint32_t item = current_item();
    group_waits& waits = group.waits;
    if (first_.action == next_step::start) {
      waits.note_started(item + 1);
      if (item != last) idle.add(contexts + item + 1, contexts + last + 1);
    } else {
      waits.note_resumed(first, item + 1);
    }
    if (item == first) return;

    // They join a meeting that is open already, and has its site.
    const stop_reason& reason = target::worker.handoff.expected;
    if (reason.kind == stop_kind::kernel_end) {
      idle.add(contexts + first, contexts + item);
      waits.retire(first, item);
    } else if (reason.kind == stop_kind::lane_meeting) {
      waits.meet_lanes(first, item, {}, reason.which, reason.resolve);
    } else if (reason.kind == stop_kind::sub_group_shuffle) {
      waits.meet_at_shuffle(first, item, {}, reason.which, reason.resolve);
    } else {
      waits.meet_all(item - first, {}, reason.kind, reason.resolve);
    }
  }

 private:
  next_step first_{};
};

}  // namespace cohort::cpu
