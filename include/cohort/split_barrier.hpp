// The barrier of a work-group or a cluster in two halves, so that other work can overlap it.
// <cohort/root.hpp> has that of the root group.
//
// `arrive` publishes the caller's earlier accesses. When `wait` returns, all that any member did before its
// `arrive` is visible. Between the two, make no other call of the pair, or of a collective, on that group.
#pragma once

#include <cohort/target/split_barrier.hpp>
#include <sycl/ext/codeplay/experimental/cluster_group.hpp>

namespace cohort {

namespace detail {
struct arrival_access;
}

/// Proof of having arrived, to be given to `wait`.
class [[nodiscard]] arrival {
  friend sycl::detail::factory;
  friend detail::arrival_access;
  COHORT_ANYWHERE explicit arrival(target::arrival_state state) : state_(state) {}

  target::arrival_state state_;
};

namespace detail {
struct arrival_access {
  COHORT_ANYWHERE static target::arrival_state state(const arrival& own) { return own.state_; }
};
}  // namespace detail

template <int Dimensions>
COHORT_IN_KERNEL arrival arrive(sycl::group<Dimensions> work_group,
                                target::call_site site = target::call_site::current()) {
  sycl::detail::declare(work_group, "cohort::arrive", site);
  target::enter_collective(site);
  return sycl::detail::factory::make<arrival>(target::work_group_arrive());
}

template <int Dimensions>
COHORT_IN_KERNEL void wait(sycl::group<Dimensions> work_group, arrival own,
                           target::call_site site = target::call_site::current()) {
  sycl::detail::declare(work_group, "cohort::wait", site);
  target::enter_collective(site);
  target::work_group_wait(detail::arrival_access::state(own));
}

template <int Dimensions>
COHORT_IN_KERNEL arrival arrive(sycl::ext::codeplay::experimental::cuda::cluster_group<Dimensions> cluster,
                                target::call_site site = target::call_site::current()) {
  sycl::detail::declare(cluster, "cohort::arrive", site);
  target::enter_collective(site);
  target::cluster_arrive();
  return sycl::detail::factory::make<arrival>(target::arrival_state{});
}

template <int Dimensions>
COHORT_IN_KERNEL void wait(sycl::ext::codeplay::experimental::cuda::cluster_group<Dimensions> cluster,
                           arrival, target::call_site site = target::call_site::current()) {
  sycl::detail::declare(cluster, "cohort::wait", site);
  target::enter_collective(site);
  target::cluster_wait();
}

}  // namespace cohort
