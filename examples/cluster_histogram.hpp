// A histogram with more bins than one work-group's local memory holds. Each work-group of a cluster keeps a
// slice of the bins, and counts into its neighbours' slices as into its own.
#pragma once

#include <sycl/sycl.hpp>

namespace example {

template <sycl::memory_scope Scope>
using bin = sycl::atomic_ref<std::uint32_t, sycl::memory_order::relaxed, Scope>;

struct histogram {
  const std::uint32_t* values;
  std::size_t size;
  std::uint32_t* counts;
  std::uint32_t bins;  ///< A power of two.
};

/// 128 KiB of them.
inline constexpr std::uint32_t bins_in_slice = 1 << 15;

inline void count_in_clusters(sycl::queue& q, const histogram& job, std::size_t clusters,
                              std::size_t group_size) {
  namespace exp = sycl::ext::oneapi::experimental;
  namespace cuda = sycl::ext::codeplay::experimental::cuda;
  const std::size_t cluster_size = job.bins / bins_in_slice;
  const sycl::nd_range<1> shape{clusters * cluster_size * group_size, group_size};
  q.submit([&](sycl::handler& h) {
    const sycl::local_accessor<std::uint32_t> slice(bins_in_slice, h);
    h.parallel_for(shape, exp::properties{cuda::cluster_size({cluster_size})}, [=](sycl::nd_item<1> item) {
      const auto cluster = item.ext_codeplay_cuda_get_cluster_group();
      for (std::size_t i = item.get_local_id(0); i < bins_in_slice; i += item.get_local_range(0))
        slice[i] = 0;
      sycl::group_barrier(cluster);  // Every neighbour has started, and has cleared its slice.

      for (std::size_t i = item.get_global_id(0); i < job.size; i += item.get_global_range(0)) {
        const std::uint32_t value = job.values[i];
        ++bin<cuda::memory_scope_cluster_group>(
            *cluster.map_cluster_local_pointer(&slice[value % bins_in_slice], value / bins_in_slice));
      }
      sycl::group_barrier(cluster);  // All have counted, so this work-group may end.

      std::uint32_t* const own = job.counts + cluster.get_group_linear_id() * bins_in_slice;
      for (std::size_t i = item.get_local_id(0); i < bins_in_slice; i += item.get_local_range(0))
        bin<sycl::memory_scope::device>(own[i]) += slice[i];
    });
  });
}

inline void count_in_global_memory(sycl::queue& q, const histogram& job) {
  q.parallel_for(job.size,
                 [=](sycl::id<1> i) { ++bin<sycl::memory_scope::device>(job.counts[job.values[i]]); });
}

}  // namespace example
