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

/// Each work-group of a cluster sends one T to all, in these steps. A part may have a faster one, and then
/// defines COHORT_TARGET_HAS_MAILBOX. Between them, the steps order the cluster's memory.
#ifndef COHORT_TARGET_HAS_MAILBOX
template <class T>
class mailbox {
 public:
  /// One work-item calls, after a barrier of its work-group.
  COHORT_PRIMITIVE static void open() {}
  /// All call these two. After the second, every work-group's is open.
  COHORT_PRIMITIVE static void announce() {}
  COHORT_PRIMITIVE static void await_others() { cluster_barrier(); }
  /// Once for each rank, by any work-item.
  COHORT_PRIMITIVE static void send(std::uint32_t rank, const T& value) {
    copy_value(*static_cast<T*>(map_to_neighbour(slots() + rank_in_cluster(), rank)), value);
  }
  /// All call. It gives max_cluster_size slots, by the sender's rank, which last until the next barrier.
  COHORT_PRIMITIVE static const mail_slot<T>* receive() {
    cluster_barrier();
    return slots();
  }

 private:
  struct storage {
    mail_slot<T> slots[max_cluster_size];
  };
  COHORT_PRIMITIVE static mail_slot<T>* slots() { return work_group_scratch<storage>().slots; }
};
#endif

}  // namespace cohort::target
