// Groups of any lanes at all: those that agree on a predicate, or that happen to be together.
#pragma once

#include <sycl/ext/oneapi/experimental/non_uniform_groups.hpp>

namespace sycl::ext::oneapi::experimental {

template <class ParentGroup>
class fragment : public sycl::detail::lane_group<cohort::detail::lane_set> {
  using lane_group::lane_group;
};

template <class ParentGroup>
struct is_user_constructed_group<fragment<ParentGroup>> : std::true_type {};

/// Splits `parent` in two, and synchronises it. The true side has group id 1.
template <sycl::detail::group_of_lanes ParentGroup>
COHORT_IN_KERNEL fragment<ParentGroup> binary_partition(
    ParentGroup parent, bool predicate, sycl::detail::call_site site = sycl::detail::call_site::current()) {
  sycl::detail::declare(parent, "binary_partition", site);
  return sycl::detail::collective(parent, site, [&](auto team) {
    const auto yes = cohort::target::ballot(team.members(), predicate);
    const auto no = cohort::detail::present_lanes(team) & ~yes;
    return sycl::detail::factory::make<fragment<ParentGroup>>(cohort::detail::lane_set{predicate ? yes : no},
                                                              std::uint32_t{predicate}, 2U);
  });
}

namespace this_work_item {
/// The lanes that are at this call together. It waits for none that are elsewhere.
COHORT_IN_KERNEL inline fragment<sub_group> get_opportunistic_group(
    sycl::detail::call_site site = sycl::detail::call_site::current()) {
  return sycl::detail::converged_group<fragment<sub_group>>(site);
}
}  // namespace this_work_item

}  // namespace sycl::ext::oneapi::experimental

template <class ParentGroup>
struct sycl::is_group<sycl::ext::oneapi::experimental::fragment<ParentGroup>> : std::true_type {};
