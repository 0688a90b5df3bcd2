#include "backends/cpu/vector/absent_lanes.hpp"

#include <algorithm>

namespace cohort::cpu {

void absent_lanes::note(const meeting& held, lane_mask away) {
  const lane_mask missed = held.members & away;
  // A loop adds nothing new, so the list stays short.
  const bool is_known = std::ranges::any_of(unfinished_, [&](const conflict& each) {
    return (missed & ~each.missed) == 0 && (held.arrived & ~each.earlier.arrived) == 0;
  });
  if (missed != 0 && !is_known) unfinished_.push_back({held, missed});
}

lane_mask absent_lanes::awaited() const {
  lane_mask lanes = 0;
  for (const conflict& each : unfinished_) lanes |= each.missed;
  return lanes;
}

std::optional<absent_lanes::conflict> absent_lanes::conflict_with(const meeting& later) const {
  const auto found = std::ranges::find_if(unfinished_, [&](const conflict& each) {
    return (each.missed & later.arrived) != 0 && (each.earlier.arrived & later.members) != 0;
  });
  return found == unfinished_.end() ? std::nullopt : std::optional(*found);
}

const check::rule& absent_lanes::rule_broken(const conflict& found, const meeting& later) {
  return later.is_of_lanes && later.members == found.earlier.members ? check::rules::mismatched_deadlock
                                                                     : check::rules::deadlock;
}

evidence_list absent_lanes::describe(const conflict& found, const meeting& later, std::uint32_t first_item) {
  open_wait first{true, found.earlier.site, {}, {}};
  append_lanes(first.came, first_item, found.earlier.arrived);
  append_lanes(first.missing, 0, found.missed);
  open_wait second{later.is_of_lanes, later.site, {}, {}};
  append_lanes(second.came, first_item, found.missed & later.arrived);
  append_lanes(second.missing, later.is_of_lanes ? 0 : first_item, found.earlier.arrived & later.members);
  return {describe_wait(second), describe_wait(first)};
}

}  // namespace cohort::cpu
