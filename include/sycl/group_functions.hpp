// Barriers, broadcasts, votes and shuffles, on every kind of group.
//
// All members call together, and indices are ranks in the group. The last parameter of each function tells
// the CPU's reports where it was called; leave it out. docs/groups.md gives each contract and cost.
#pragma once

#include <sycl/detail/group_access.hpp>

namespace sycl {

namespace detail {

template <class T>
COHORT_IN_KERNEL constexpr const T& shuffleable(const T& value) {
  static_assert(std::is_trivially_copyable_v<T>,
                "only a trivially copyable type can move between work-items");
  return value;  // NOLINT(bugprone-return-const-ref-from-parameter): used within the same expression.
}

template <cohort::target::shuffle_mode Mode, class Group, class T>
COHORT_COLLECTIVE T shuffle_in_group(const Group& g, const T& x, std::size_t operand, call_site site) {
  return collective(g, site, [&](auto team) {
    return cohort::detail::shuffle<Mode>(team, shuffleable(x), static_cast<std::uint32_t>(operand));
  });
}

}  // namespace detail

template <detail::any_group Group>
COHORT_IN_KERNEL void group_barrier(Group g, memory_scope fence_scope = Group::fence_scope,
                                    detail::call_site site = detail::call_site::current()) {
  // Every barrier orders memory among its own members.
  const bool is_wider = fence_scope > Group::fence_scope;
  if (is_wider) atomic_fence(memory_order::release, fence_scope);
  cohort::target::enter_collective(site);
  barrier(detail::group_access::team(g));
  if (is_wider) atomic_fence(memory_order::acquire, fence_scope);
}

template <detail::any_group Group, class T>
COHORT_IN_KERNEL T group_broadcast(Group g, T x, typename Group::linear_id_type local_linear_id = 0,
                                   detail::call_site site = detail::call_site::current()) {
  return detail::collective(
      g, site, [&](auto team) { return broadcast(team, detail::shuffleable(x), local_linear_id); });
}

template <detail::any_group Group, class T>
COHORT_IN_KERNEL T group_broadcast(Group g, T x, typename Group::id_type local_id,
                                   detail::call_site site = detail::call_site::current()) {
  return detail::collective(g, site, [&](auto team) {
    return broadcast(team, detail::shuffleable(x), detail::linearize(local_id, g.get_local_range()));
  });
}

template <detail::any_group Group>
COHORT_IN_KERNEL bool any_of_group(Group g, bool predicate,
                                   detail::call_site site = detail::call_site::current()) {
  return detail::collective(g, site, [&](auto team) { return any(team, predicate); });
}

template <detail::any_group Group>
COHORT_IN_KERNEL bool all_of_group(Group g, bool predicate,
                                   detail::call_site site = detail::call_site::current()) {
  return !any_of_group(g, !predicate, site);
}

template <detail::any_group Group>
COHORT_IN_KERNEL bool none_of_group(Group g, bool predicate,
                                    detail::call_site site = detail::call_site::current()) {
  return !any_of_group(g, predicate, site);
}

#define COHORT_VOTE_ON_VALUE(vote)                                                    \
  template <detail::any_group Group, class T, class Predicate>                        \
    requires(!std::is_same_v<Predicate, detail::call_site>)                           \
  COHORT_IN_KERNEL bool vote(Group g, T x, Predicate predicate,                       \
                             detail::call_site site = detail::call_site::current()) { \
    return vote(g, static_cast<bool>(predicate(x)), site);                            \
  }
COHORT_VOTE_ON_VALUE(any_of_group)
COHORT_VOTE_ON_VALUE(all_of_group)
COHORT_VOTE_ON_VALUE(none_of_group)
#undef COHORT_VOTE_ON_VALUE

// A source outside the group gives an unspecified value, and never traps.

template <detail::any_group Group, class T>
COHORT_IN_KERNEL T shift_group_left(Group g, T x, typename Group::linear_id_type delta = 1,
                                    detail::call_site site = detail::call_site::current()) {
  return detail::shuffle_in_group<cohort::target::shuffle_mode::down>(g, x, delta, site);
}

template <detail::any_group Group, class T>
COHORT_IN_KERNEL T shift_group_right(Group g, T x, typename Group::linear_id_type delta = 1,
                                     detail::call_site site = detail::call_site::current()) {
  return detail::shuffle_in_group<cohort::target::shuffle_mode::up>(g, x, delta, site);
}

template <detail::any_group Group, class T>
COHORT_IN_KERNEL T permute_group_by_xor(Group g, T x, typename Group::linear_id_type mask,
                                        detail::call_site site = detail::call_site::current()) {
  return detail::shuffle_in_group<cohort::target::shuffle_mode::butterfly>(g, x, mask, site);
}

template <detail::any_group Group, class T>
COHORT_IN_KERNEL T select_from_group(Group g, T x, typename Group::id_type remote_local_id,
                                     detail::call_site site = detail::call_site::current()) {
  return detail::shuffle_in_group<cohort::target::shuffle_mode::index>(
      g, x, detail::linearize(remote_local_id, g.get_local_range()), site);
}

}  // namespace sycl
