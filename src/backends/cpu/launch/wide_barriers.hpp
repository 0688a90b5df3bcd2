// One worker's side of every stop that holds a work-group: the barriers of the root and of a cluster, and the
// halves of those and of the work-group's own. Nothing here blocks.
#pragma once

#include "backends/cpu/launch/root_barrier.hpp"

namespace cohort::cpu {

class wide_barriers {
 public:
  explicit wide_barriers(kernel_run& launch) : root_(launch) {}

  /// Every work-item that is left of the running group has stopped for `kind`.
  void reach(resident_group& group, stop_kind kind, call_site site);

  /// Whether a group that has reached a stop may go on. Ends the launch if it never will.
  bool may_pass(const resident_group& group) const {
    if (group.held_by == target::call_level::root) return root_.may_pass(group);
    return group.held_by == target::call_level::work_group || may_pass_cluster(group);
  }

  /// The group has ended, so it comes to no further barrier.
  void depart(const resident_group& group) { root_.depart(group); }

 private:
  static void reach_cluster(resident_group& group, barrier_part part, call_site site);
  static bool may_pass_cluster(const resident_group& group);

  root_barrier root_;
};

}  // namespace cohort::cpu
