// What vector code calls for the collectives of lanes that it has no instructions for.
#include <cohort/target/common/bits.hpp>

#include "backends/cpu/launch/faults.hpp"
#include "backends/cpu/vector/vector_runner.hpp"

namespace cohort::target::scheduler {
namespace {

lane_mask all_lanes() { return low_bits<lane_mask>(sub_group_width()); }

/// Calls `visit(members, those)` for each set of members that lanes have named, with those that named it.
template <class Visit>
void for_each_meeting(lane_mask arrived, const lane_mask* members, const Visit& visit) {
  while (arrived != 0) {
    const lane_mask named = members[lowest_bit(arrived)] & all_lanes();
    lane_mask those = 0;
    for (lane_mask left = arrived; left != 0; left &= left - 1) {
      if ((members[lowest_bit(left)] & all_lanes()) == named) those |= left & (0 - left);
    }
    visit(named, those);
    arrived &= ~those;
  }
}

}  // namespace

void __cohort_resolve_lanes(lane_mask arrived, const lane_mask* members, void* const* requests,
                            resolver resolve) {
  for_each_meeting(arrived, members, [&](lane_mask, lane_mask those) {
    void* present[64];
    const std::uint32_t count = highest_bit(those) + 1;
    for (std::uint32_t lane = 0; lane < count; ++lane)
      present[lane] = (those >> lane & 1) != 0 ? requests[lane] : nullptr;
    resolve(present, count);
  });
}

lane_mask __cohort_note_absence(lane_mask arrived, const lane_mask* members, lane_mask away,
                                lane_mask awaited, std::uint32_t first_item) {
  cpu::absent_lanes& absences = cpu::this_vector_runner->absences();
  if (awaited == 0) absences.clear();
  const auto hold = [&](lane_mask named, lane_mask those) {
    const cpu::absent_lanes::meeting held{named, those, lockstep.site, members != nullptr};
    if (const auto found = absences.conflict_with(held)) {
      cpu::fail_launch(cpu::absent_lanes::rule_broken(*found, held), *cpu::running.group,
                       [&] { return cpu::absent_lanes::describe(*found, held, first_item); });
    }
    absences.note(held, away);
  };
  members != nullptr ? for_each_meeting(arrived, members, hold) : hold(all_lanes(), arrived);
  return absences.awaited();
}

}  // namespace cohort::target::scheduler
