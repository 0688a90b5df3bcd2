// One worker's side of root barriers: counts the work-groups that arrive, and sees when one never will.
//
// Nothing here blocks. A worker gives its resident groups turns, and asks at each whether the group may pass.
// One counter serves every barrier, because no work-group arrives at the next before all have at this one.
#pragma once

#include "backends/cpu/launch/resident_group.hpp"

namespace cohort::cpu {

using target::call_site;
using target::stop_kind;

[[noreturn, gnu::cold]] void fail_for_lack_of_root_sync(call_site site);

/// Ends the running launch unless it has use_root_sync.
inline void require_root_sync(call_site site) {
  if (!running.launch->has_root_sync()) fail_for_lack_of_root_sync(site);
}

class root_barrier {
 public:
  explicit root_barrier(kernel_run& launch)
      : shared_(launch.root), groups_(launch.has_root_sync() ? launch.plan.group_count() : 0) {}

  /// Every work-item that is left of `group` has stopped for it.
  void reach(resident_group& group, barrier_part part, call_site site);

  /// Whether a group that has reached a stop may go on. Ends the launch if it never will.
  bool may_pass(const resident_group& group) const {
    if (group.root.is_between_arrive_and_wait) return true;
    if (shared_.arrivals >= group.root.arrivals * groups_) {
      if (group.monitor != nullptr) group.monitor->pass_root(group.root.arrivals);
      return true;
    }
    const std::uint64_t departure = shared_.first_departure;
    if (departure >> 32 < group.root.arrivals) fail_for_departure(group, departure & UINT32_MAX);
    return false;
  }

  /// The group has ended, so it comes to no further barrier.
  void depart(const resident_group& group) {
    if (groups_ != 0) note_departure(group);
  }

 private:
  void note_departure(const resident_group& group);
  [[noreturn, gnu::cold]] static void fail_for_departure(const resident_group& waiting, std::size_t departed);

  root_counters& shared_;
  const std::uint64_t groups_;  ///< Zero in a launch without use_root_sync.
};

}  // namespace cohort::cpu
