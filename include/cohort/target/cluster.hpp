// Optional part: clusters, whose work-groups run at the same time and reach each other's local memory.
//
// A part that has them defines COHORT_TARGET_HAS_CLUSTERS. These forms are for a target on which each
// work-group is a cluster of its own, and whose back end refuses any other size.
#pragma once

#include <cohort/target/primitives.hpp>

#if __has_include(COHORT_TARGET_PART(cluster.hpp))
#include COHORT_TARGET_PART(cluster.hpp)
#endif

namespace cohort::target {

#ifndef COHORT_TARGET_HAS_CLUSTERS

COHORT_PRIMITIVE cluster_place this_cluster_place() { return {{0, 0, 0}, {1, 1, 1}}; }
/// The linear id of the caller's work-group in its cluster, and their number.
COHORT_PRIMITIVE std::uint32_t rank_in_cluster() { return 0; }
COHORT_PRIMITIVE std::uint32_t groups_in_cluster() { return 1; }

COHORT_PRIMITIVE void cluster_barrier() { work_group_barrier(); }
/// Its two halves.
COHORT_PRIMITIVE void cluster_arrive() {}
COHORT_PRIMITIVE void cluster_wait() { work_group_barrier(); }

/// The same place in the local memory of the work-group of that rank.
COHORT_PRIMITIVE void* map_to_neighbour(const void* address, std::uint32_t /*rank*/) {
  return const_cast<void*>(address);
}
/// The rank of the work-group whose local memory it is.
COHORT_PRIMITIVE std::uint32_t owner_in_cluster(const void* /*address*/) { return 0; }

#endif

}  // namespace cohort::target
