// Misuses of clusters and of split barriers.
#include "check/corpus.hpp"

namespace corpus {
namespace {

// expect: cluster-barrier-skipped; waits at cluster barrier number 1; work-group 3 returned
CASE(work_group_leaves_its_cluster) {
  q.parallel_for(groups(4, 32), clusters_of(2), [=](item it) {
    if (bug && group(it) == 3) return;
    sycl::group_barrier(cluster(it));  // <-
  });
}

// expect: skipped-collective; returned without making the call
CASE(work_items_miss_a_cluster_barrier) {
  q.parallel_for(groups(2, 64), clusters_of(2), [=](item it) {
    if (bug && global(it) >= 100) return;
    sycl::group_barrier(cluster(it));  // <-
  });
}

// expect: cluster-barrier-skipped; waits at a root barrier instead
CASE(cluster_and_root_barriers_cross) {
  const exp::properties both{exp::use_root_sync, exp::cuda::cluster_size({2})};
  q.parallel_for(groups(2, 32), both, [=](item it) {
    if (bug && group(it) == 0) sycl::group_barrier(it.ext_oneapi_get_root_group());  // <-
    sycl::group_barrier(cluster(it));                                                // <-
  });
}

// expect: non-uniform-argument; for cluster barrier number 1
CASE(cluster_disagrees_on_a_source) {
  q.parallel_for(groups(2, 32), clusters_of(2), [=](item it) {
    data[global(it)] = sycl::group_broadcast(cluster(it), 1, bug ? it.get_group(0) : 1);  // <-
  });
}

// expect: split-barrier-order; it arrives again
CASE(work_group_arrives_twice) {
  q.parallel_for(groups(1, 32), [=](item it) {
    const cohort::arrival first = cohort::arrive(it.get_group());
    if (!bug) cohort::wait(it.get_group(), first);
    const cohort::arrival second = cohort::arrive(it.get_group());  // <-
    cohort::wait(it.get_group(), second);
  });
}

// expect: split-barrier-order; it arrives again
CASE(cluster_collective_between_halves) {
  q.parallel_for(groups(2, 32), clusters_of(2), [=](item it) {
    const cohort::arrival ticket = cohort::arrive(cluster(it));
    if (!bug) cohort::wait(cluster(it), ticket);
    sycl::group_barrier(cluster(it));  // <-
  });
}

}  // namespace
}  // namespace corpus
