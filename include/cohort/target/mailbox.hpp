// Optional part: each work-group of a cluster sends one value to all. The steps order the cluster's memory.
//
// A part with a way that is faster than two barriers defines COHORT_TARGET_HAS_MAILBOX.
#pragma once

#include <cohort/target/cluster.hpp>

#if __has_include(COHORT_TARGET_PART(mailbox.hpp))
#include COHORT_TARGET_PART(mailbox.hpp)
#endif

#ifndef COHORT_TARGET_HAS_MAILBOX
namespace cohort::target {

/// All work-items make one for each exchange.
template <class T>
class mailbox {
 public:
  /// One work-item calls, after a barrier of its work-group and before any of that work-group sends.
  COHORT_PRIMITIVE void open() const {}
  /// All call these two. After the second, every work-group's is open.
  COHORT_PRIMITIVE void announce() const {}
  COHORT_PRIMITIVE void await_others() const { cluster_barrier(); }
  /// Once for each rank, by any work-item.
  COHORT_PRIMITIVE void send(std::uint32_t rank, const T& value) const {
    copy_value(*static_cast<T*>(map_to_neighbour(slots() + rank_in_cluster(), rank)), value);
  }
  /// All call. It gives max_cluster_size slots, by the sender's rank, which last until the next barrier.
  COHORT_PRIMITIVE const mail_slot<T>* receive() const {
    cluster_barrier();
    return slots();
  }

 private:
  struct storage {
    mail_slot<T> slots[max_cluster_size];
  };
  COHORT_PRIMITIVE static mail_slot<T>* slots() { return work_group_scratch<storage>().slots; }
};

}  // namespace cohort::target
#endif
