// What the passes in plugin/tangles look for, and call. They make each work-item carry a mask of the lanes
// that have come the same way. Without them, these functions fall back on the lanes that are together.
#pragma once

#include <cohort/target/target.hpp>

namespace cohort::detail {

/// Marks the function that calls a kernel for one work-item: the mask starts there, with every lane. Apart
/// from the kernel, that function waits for no other work-item.
COHORT_ROLE(start_tangle) COHORT_PRIMITIVE void start_tangle() {}

/// The lanes of `members` that take a way. For the checker it orders no memory, so it hides no race.
COHORT_IN_KERNEL inline target::lane_mask vote_on_way(target::lane_mask members, bool takes_it) {
  constexpr auto site = target::call_site::current();
  if (target::is_checked()) {
    target::declare_call("a branch that leads to a tangle", site,
                         {target::call_level::lanes, target::call_rules::warp, members});
  }
  target::enter_collective(site);
  return target::ballot(members, takes_it);
}

/// The plugin replaces each call by the mask, which may also name lanes that are about to return from the
/// kernel. The argument hands it the function to vote with.
COHORT_ROLE(tracked_lanes) COHORT_IN_KERNEL inline target::lane_mask tracked_lanes(decltype(&vote_on_way)) {
  return target::active_lanes();
}

/// Waits for the lanes that have come the same way, orders their memory, and tells which they are.
COHORT_PRIMITIVE target::lane_mask gather_tangle(target::call_site site) {
  target::enter_collective(site);
  const target::lane_mask expected = tracked_lanes(&vote_on_way);
  if (target::is_checked())
    target::declare_call("entangle", site, {target::call_level::lanes, target::call_rules::ballot, expected});
  const target::lane_mask members = target::ballot(expected, true);
  target::order_lanes(members);
  return members;
}

}  // namespace cohort::detail
