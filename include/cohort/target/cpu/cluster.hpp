// CPU: clusters. One worker holds all the work-groups of one, and they take turns.
#pragma once

#include <cohort/target/cpu/work_group.hpp>

#define COHORT_TARGET_HAS_CLUSTERS

namespace cohort::target {

namespace scheduler {
// These end the launch if the address is not in the cluster's local memory, or the rank is outside it.
COHORT_ROLE(cluster_query) void* map_to_neighbour(const void* address, std::uint32_t rank);
COHORT_ROLE(cluster_query) std::uint32_t owner_in_cluster(const void* address);
}  // namespace scheduler

using scheduler::map_to_neighbour;
using scheduler::owner_in_cluster;

COHORT_PRIMITIVE cluster_place this_cluster_place() { return worker.cluster; }
COHORT_PRIMITIVE std::uint32_t rank_in_cluster() {
  const auto& [id, size] = worker.cluster;
  return (id[2] * size[1] + id[1]) * size[0] + id[0];
}
COHORT_PRIMITIVE std::uint32_t groups_in_cluster() {
  return worker.cluster.size[0] * worker.cluster.size[1] * worker.cluster.size[2];
}

COHORT_PRIMITIVE void cluster_barrier() { hold_work_group(stop_kind::cluster_barrier); }
COHORT_PRIMITIVE void cluster_arrive() { hold_work_group(stop_kind::cluster_arrive); }
COHORT_PRIMITIVE void cluster_wait() { hold_work_group(stop_kind::cluster_wait); }

}  // namespace cohort::target
