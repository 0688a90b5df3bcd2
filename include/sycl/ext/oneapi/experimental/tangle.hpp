// The group of lanes that took the same way through the code. docs/groups.md says which ways are told apart.
#pragma once

#include <cohort/collectives/tangle_tracking.hpp>
#include <sycl/ext/oneapi/experimental/non_uniform_groups.hpp>

namespace sycl::ext::oneapi::experimental {

template <class ParentGroup>
class tangle : public sycl::detail::lane_group<cohort::detail::lane_set> {
  using lane_group::lane_group;
};

template <class ParentGroup>
struct is_user_constructed_group<tangle<ParentGroup>> : std::true_type {};

/// Waits for the lanes that come the same way, and synchronises them.
template <class ParentGroup>
  requires std::is_same_v<ParentGroup, sub_group>
COHORT_IN_KERNEL tangle<ParentGroup> entangle(
    ParentGroup, sycl::detail::call_site site = sycl::detail::call_site::current()) {
  const cohort::detail::lane_set members{cohort::detail::gather_tangle(site)};
  return sycl::detail::factory::make<tangle<ParentGroup>>(members, 0U, 1U);
}

}  // namespace sycl::ext::oneapi::experimental

template <class ParentGroup>
struct sycl::is_group<sycl::ext::oneapi::experimental::tangle<ParentGroup>> : std::true_type {};
