#include "backends/cpu/launch/wide_barriers.hpp"

#include "backends/cpu/launch/faults.hpp"
#include "support/text.hpp"

namespace cohort::cpu {
namespace {

using target::call_level;

std::pair<call_level, barrier_part> meaning_of(stop_kind kind) {
  switch (kind) {
    case stop_kind::work_group_arrive: return {call_level::work_group, barrier_part::arrive};
    case stop_kind::work_group_wait: return {call_level::work_group, barrier_part::wait};
    case stop_kind::cluster_barrier: return {call_level::cluster, barrier_part::whole};
    case stop_kind::cluster_arrive: return {call_level::cluster, barrier_part::arrive};
    case stop_kind::cluster_wait: return {call_level::cluster, barrier_part::wait};
    case stop_kind::root_arrive: return {call_level::root, barrier_part::arrive};
    case stop_kind::root_wait: return {call_level::root, barrier_part::wait};
    default: return {call_level::root, barrier_part::whole};
  }
}

/// `absent` has yet to come to the cluster's barrier. It never will if it has ended, or waits for `waiting`.
void require_on_its_way(const resident_group& absent, const resident_group& waiting) {
  const bool waits_at_root =
      absent.root.arrivals > waiting.root.arrivals && !absent.root.is_between_arrive_and_wait;
  if (!absent.has_ended && !waits_at_root) return;
  fail_launch(check::rules::left_cluster_barrier, waiting, [&]() -> evidence_list {
    return {{{waiting.cluster.site},
             text("work-group ", waiting.linear_id, " waits at cluster barrier number ",
                  waiting.cluster.arrivals)},
            {{absent.has_ended ? call_site{} : absent.root.site},
             text("work-group ", absent.linear_id,
                  absent.has_ended ? " returned without reaching it" : " waits at a root barrier instead")}};
  });
}

}  // namespace

void wide_barriers::reach(resident_group& group, stop_kind kind, call_site site) {
  const auto [level, part] = meaning_of(kind);
  group.held_by = level;
  if (level == call_level::root) return root_.reach(group, part, site);
  level == call_level::cluster ? reach_cluster(group, part, site) : group.halves.reach(part, site);
}

void wide_barriers::reach_cluster(resident_group& group, barrier_part part, call_site site) {
  group.cluster.reach(part, site);
  if (part != barrier_part::wait && group.monitor != nullptr)
    group.monitor->arrive_at_cluster(group.cluster.arrivals);
}

bool wide_barriers::may_pass_cluster(const resident_group& group) {
  if (group.cluster.is_between_arrive_and_wait) return true;
  bool have_all_come = true;
  for (const resident_group* const each : group.neighbours) {
    if (each->cluster.arrivals >= group.cluster.arrivals) continue;
    require_on_its_way(*each, group);
    have_all_come = false;
  }
  if (have_all_come && group.monitor != nullptr) group.monitor->pass_cluster(group.cluster.arrivals);
  return have_all_come;
}

}  // namespace cohort::cpu
