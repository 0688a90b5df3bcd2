// Races with a neighbour in a cluster, within a split barrier, and with an asynchronous copy.
#include "check/corpus.hpp"

namespace corpus {
namespace {

/// Launches `kernel(item, own, theirs)` in clusters of two, with an int of each one's local memory.
template <class Kernel>
void with_neighbour(sycl::queue& q, Kernel kernel) {
  with_tile(
      q, groups(4, 32),
      [=](item it, auto tile) {
        int* const own = &tile[local(it)];
        kernel(it, *own, *cluster(it).map_cluster_local_pointer(own, 1 - it.get_group(0) % 2));
      },
      clusters_of(2));
}

// expect: neighbour-not-started; which may not have started
CASE(neighbour_written_too_soon) {
  with_neighbour(q, [=](item it, int& own, int& theirs) {
    if (!bug) sycl::group_barrier(cluster(it));
    theirs = 1;  // <-
    sycl::group_barrier(cluster(it));
    data[global(it)] = own;
  });
}

// expect: neighbour-ended; ended, and its local memory with it
CASE(neighbour_read_too_late) {
  with_neighbour(q, [=](item it, int& own, int& theirs) {
    own = 1;
    sycl::group_barrier(cluster(it));
    data[global(it)] = theirs;  // <-
    if (!bug) sycl::group_barrier(cluster(it));
  });
}

// expect: data-race; wrote; read
CASE(work_group_barrier_in_a_cluster) {
  with_neighbour(q, [=](item it, int& own, int& theirs) {
    own = 0;
    sycl::group_barrier(cluster(it));
    own = 1;  // <-
    bug ? sycl::group_barrier(it.get_group()) : sycl::group_barrier(cluster(it));
    data[global(it)] = theirs;  // <-
    sycl::group_barrier(cluster(it));
  });
}

// expect: narrow-scope; at scope work_group; at scope cluster
CASE(own_atomic_too_narrow_for_a_cluster) {
  with_neighbour(q, [=](item it, int& own, int& theirs) {
    constexpr memory_scope wide = memory_scope::ext_codeplay_cuda_cluster_group;
    own = 0;
    sycl::group_barrier(cluster(it));
    atomic<>(own).fetch_add(1, memory_order::relaxed, bug ? memory_scope::work_group : wide);  // <-
    atomic<>(theirs).fetch_add(1, memory_order::relaxed, wide);                                // <-
    sycl::group_barrier(cluster(it));
  });
}

// expect: data-race; wrote; read
CASE(cluster_barrier_too_narrow) {
  q.parallel_for(groups(4, 32), clusters_of(bug ? 2 : 4), [=](item it) {
    data[global(it)] = 1;  // <-
    sycl::group_barrier(cluster(it));
    data[128 + global(it)] = data[127 - global(it)];  // <-
  });
}

// expect: data-race; wrote; read
CASE(write_after_arriving) {
  with_tile(q, groups(1, 64), [=](item it, auto tile) {
    tile[local(it)] = 0;
    const cohort::arrival ticket = cohort::arrive(it.get_group());
    if (bug) tile[local(it)] = global(it);  // <-
    cohort::wait(it.get_group(), ticket);
    data[global(it)] = tile[63 - local(it)];  // <-
  });
}

// expect: data-race; wrote; read
CASE(read_before_the_clusters_wait) {
  q.parallel_for(groups(1, 64), clusters_of(1), [=](item it) {
    data[global(it)] = 1;  // <-
    const cohort::arrival ticket = cohort::arrive(cluster(it));
    if (!bug) cohort::wait(cluster(it), ticket);
    data[64 + global(it)] = data[63 - global(it)];  // <-
    if (bug) cohort::wait(cluster(it), ticket);
  });
}

// expect: copy-in-flight; a copy that has not been waited for writes
CASE(tile_read_before_the_wait) {
  with_tile(q, groups(2, 32), [=](item it, auto tile) {
    const sycl::local_ptr<int> to(&tile[0]);
    const sycl::device_event copy = it.async_work_group_copy(to, sycl::global_ptr<int>(data), 32);  // <-
    bug ? sycl::group_barrier(it.get_group()) : copy.wait();
    data[32 + global(it)] = tile[local(it)];  // <-
    copy.wait();
  });
}

// expect: copy-in-flight; a copy that has not been waited for reads
CASE(source_written_before_the_wait) {
  with_tile(q, groups(1, 32), [=](item it, auto tile) {
    const sycl::local_ptr<int> to(&tile[0]);
    const sycl::device_event copy = it.async_work_group_copy(to, sycl::global_ptr<int>(data), 32);  // <-
    if (!bug) copy.wait();
    data[global(it)] = 1;  // <-
    copy.wait();
  });
}

}  // namespace
}  // namespace corpus
