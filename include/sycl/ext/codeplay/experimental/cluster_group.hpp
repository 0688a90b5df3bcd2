// The group of the work-items of a cluster: work-groups that run at the same time, and share local memory.
//
// Every group function and algorithm takes it, which Cohort adds. docs/clusters.md has the rules.
#pragma once

#include <cohort/collectives/cluster_collectives.hpp>
#include <sycl/ext/codeplay/experimental/cluster_size.hpp>
#include <sycl/ext/oneapi/free_function_queries.hpp>

namespace sycl::ext::codeplay::experimental::cuda {

inline constexpr auto memory_scope_cluster_group = memory_scope::ext_codeplay_cuda_cluster_group;

/// Its "group" queries are of the caller's work-group within the cluster, and its "local" ones of the caller.
template <int Dimensions>
class cluster_group {
 public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope_cluster_group;

  COHORT_IN_KERNEL id_type get_group_id() const {
    return from_axes<id_type>(cohort::target::this_cluster_place().id);
  }
  COHORT_IN_KERNEL range_type get_group_range() const {
    return from_axes<range_type>(cohort::target::this_cluster_place().size);
  }
  COHORT_IN_KERNEL linear_id_type get_group_linear_id() const { return cohort::target::rank_in_cluster(); }
  COHORT_IN_KERNEL linear_id_type get_group_linear_range() const {
    return cohort::target::groups_in_cluster();
  }

  COHORT_IN_KERNEL id_type get_local_id() const {
    return get_group_id() * id_type(work_group_.get_local_range()) + work_group_.get_local_id();
  }
  COHORT_IN_KERNEL range_type get_local_range() const {
    return get_group_range() * work_group_.get_local_range();
  }
  COHORT_IN_KERNEL range_type get_max_local_range() const { return get_local_range(); }
  COHORT_IN_KERNEL linear_id_type get_local_linear_id() const {
    return sycl::detail::linearize(get_local_id(), get_local_range());
  }
  COHORT_IN_KERNEL linear_id_type get_local_linear_range() const { return get_local_range().size(); }
  COHORT_IN_KERNEL bool leader() const { return get_local_linear_id() == 0; }

  /// The same place in the local memory of the work-group with that linear id.
  template <class T>
  COHORT_PRIMITIVE T* map_cluster_local_pointer(T* address, std::size_t group_id) const {
    return static_cast<T*>(
        cohort::target::map_to_neighbour(plain(address), static_cast<std::uint32_t>(group_id)));
  }
  template <class T>
  COHORT_PRIMITIVE std::size_t get_linear_cluster_group_id_for_local_pointer(T* address) const {
    return cohort::target::owner_in_cluster(plain(address));
  }

 private:
  friend sycl::detail::factory;
  friend sycl::detail::group_access;
  COHORT_ANYWHERE explicit cluster_group(const group<Dimensions>& own) : work_group_(own) {}

  COHORT_PRIMITIVE static const void* plain(const volatile void* address) {
    return const_cast<const void*>(address);
  }

  template <class Index>
  COHORT_PRIMITIVE static Index from_axes(const std::uint32_t (&axes)[3]) {
    const std::size_t wide[3] = {axes[0], axes[1], axes[2]};
    return sycl::detail::from_axes<Index>(wide);
  }

  COHORT_IN_KERNEL cohort::detail::cluster_team<Dimensions> team() const {
    cohort::detail::cluster_team<Dimensions> made{sycl::detail::group_access::team(work_group_),
                                                  static_cast<std::uint32_t>(get_local_linear_id()),
                                                  {1, 1, 1}};
    for (int d = 0; d < Dimensions; ++d)
      made.local_size[Dimensions - 1 - d] = static_cast<std::uint32_t>(work_group_.get_local_range(d));
    return made;
  }

  group<Dimensions> work_group_;
};

}  // namespace sycl::ext::codeplay::experimental::cuda

template <int Dimensions>
struct sycl::is_group<sycl::ext::codeplay::experimental::cuda::cluster_group<Dimensions>> : std::true_type {};
template <int Dimensions>
struct sycl::ext::oneapi::experimental::is_fixed_topology_group<
    sycl::ext::codeplay::experimental::cuda::cluster_group<Dimensions>> : std::true_type {};
