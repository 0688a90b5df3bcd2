// Partitions by key, which SYCL lacks, and the aggregated atomic that they make possible.
#pragma once

#include <cohort/collectives/atomics.hpp>
#include <sycl/ext/oneapi/experimental/fragment.hpp>
#include <sycl/group_algorithms.hpp>

namespace cohort {

/// Splits a group of lanes into one fragment for each distinct key, and synchronises it. Keys are equal if
/// their bits are. Fragments are numbered in the order of their leaders.
template <sycl::detail::group_of_lanes Group, class Key>
COHORT_IN_KERNEL sycl::ext::oneapi::experimental::fragment<Group> labeled_partition(
    Group group, const Key& key, target::call_site site = target::call_site::current()) {
  sycl::detail::declare<Key>(group, "labeled_partition", site);
  return sycl::detail::collective(group, site, [&](auto team) {
    const detail::lane_set same{detail::match(team, key)};
    const detail::lane_mask leaders =
        target::ballot(team.members(), (same.members() & target::lanes_below()) == 0);
    const detail::lane_mask below_leader = (same.members() - 1) & ~same.members();
    return sycl::detail::factory::make<sycl::ext::oneapi::experimental::fragment<Group>>(
        same, target::count_bits(leaders & below_leader), target::count_bits(leaders));
  });
}

/// A relaxed atomic `*address += value` that returns the old value. Lanes that are at the call together and
/// name one address share one atomic operation, as if they had added in lane order.
template <sycl::memory_scope Scope = sycl::memory_scope::device, class T>
COHORT_IN_KERNEL T aggregated_add(T* address, std::type_identity_t<T> value,
                                  target::call_site site = target::call_site::current()) {
  static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                "aggregated_add takes an integer or floating-point type of 4 or 8 bytes");
  const auto together = sycl::ext::oneapi::experimental::this_work_item::get_opportunistic_group(site);
  const auto peers = labeled_partition(together, address, site);
  const T earlier = sycl::exclusive_scan_over_group(peers, value, sycl::plus<T>{}, site);
  const detail::lane_set team = sycl::detail::group_access::team(peers);
  const std::uint32_t last = target::highest_lane(team.members());
  T old{};
  if (target::lane_id() == last) {
    old = detail::atomic_fetch<target::operation::plus>(address, earlier + value, sycl::memory_order::relaxed,
                                                        Scope);
  }
  return detail::read_lane(team, old, last) + earlier;
}

}  // namespace cohort
