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
COHORT_COLLECTIVE T run_shuffle(const Group& g, const T& x, std::size_t operand, call_site site) {
  return collective(g, site, [&](auto team) {
    const auto narrow = static_cast<std::uint32_t>(operand);
    if constexpr (std::is_same_v<decltype(team), cohort::detail::whole_sub_group>) {
      return cohort::target::shuffle_sub_group<Mode>(team.members(), shuffleable(x), narrow);
    } else {
      using cohort::detail::shuffle;
      return shuffle<Mode>(team, shuffleable(x), narrow);
    }
  });
}

/// Apart, so that an unchecked shuffle has nothing to test after its wait.
template <cohort::target::shuffle_mode Mode, class Group, class T>
COHORT_IN_KERNEL __attribute__((noinline, cold)) T shuffle_from_outside(Group g, T x, std::size_t operand,
                                                                        call_site site) {
  T result = run_shuffle<Mode>(g, x, operand, site);
  cohort::target::mark_unspecified(result);
  return result;
}

/// Returns whether the source is outside the group.
template <cohort::target::shuffle_mode Mode, class T, class Group>
COHORT_COLLECTIVE bool declare_shuffle(const Group& g, std::size_t operand, const char* name,
                                       call_site site) {
  using cohort::target::shuffle_mode;
  declare<T>(g, name, site);
  if constexpr (Mode != shuffle_mode::index)
    cohort::target::require_uniform(Mode == shuffle_mode::butterfly ? "mask" : "delta", operand);
  const auto rank = static_cast<std::uint32_t>(g.get_local_linear_id());
  const std::size_t size = g.get_local_linear_range();
  return operand > UINT32_MAX / 2 ||
         cohort::detail::source_rank<Mode>(rank, static_cast<std::uint32_t>(operand)) >= size;
}

template <cohort::target::shuffle_mode Mode, class Group, class T>
COHORT_COLLECTIVE T screened_shuffle(const Group& g, const T& x, std::size_t operand, const char* name,
                                     call_site site) {
  const bool is_outside = declare_shuffle<Mode, T>(g, operand, name, site);
  T result = run_shuffle<Mode>(g, x, operand, site);
  if (is_outside) cohort::target::mark_unspecified(result);
  return result;
}

/// No variable's scope may end between its two calls: clang would then lead one to the other, which would
/// give them different stages.
template <cohort::target::shuffle_mode Mode, class Group, class T>
COHORT_COLLECTIVE T shuffle_in_group(const Group& g, const T& x, std::size_t operand, const char* name,
                                     call_site site) {
  if constexpr (cohort::target::is_built_for_check) {
    if (cohort::target::is_screen()) return screened_shuffle<Mode>(g, x, operand, name, site);
  }
  if (cohort::target::is_checked() && declare_shuffle<Mode, T>(g, operand, name, site))
    return shuffle_from_outside<Mode>(g, x, operand, site);
  return run_shuffle<Mode>(g, x, operand, site);
}

template <class Group, class T>
COHORT_COLLECTIVE T broadcast_in_group(const Group& g, const T& x, std::size_t source, call_site site) {
  if (cohort::target::is_checked()) {
    declare<T>(g, "group_broadcast", site);
    cohort::target::require_uniform("source", source);
    const std::size_t size = g.get_local_linear_range();
    if (source >= size)
      cohort::target::reject(cohort::target::bad_argument::broadcast_source, source, size, site);
  }
  return collective(g, site, [&](auto team) { return broadcast(team, shuffleable(x), source); });
}

}  // namespace detail

template <detail::any_group Group>
COHORT_IN_KERNEL void group_barrier(Group g, memory_scope fence_scope = Group::fence_scope,
                                    detail::call_site site = detail::call_site::current()) {
  // Every barrier orders memory among its own members.
  const bool is_wider = fence_scope > Group::fence_scope;
  // A member's atomic on either side also speaks for the others, as it does on a GPU.
  constexpr bool fences_both_ways = cohort::target::is_built_for_races;
  if (is_wider) atomic_fence(fences_both_ways ? memory_order::acq_rel : memory_order::release, fence_scope);
  detail::declare(g, "group_barrier", site);
  cohort::target::enter_collective(site);
  barrier(detail::group_access::team(g));
  if (is_wider) atomic_fence(fences_both_ways ? memory_order::acq_rel : memory_order::acquire, fence_scope);
}

template <detail::any_group Group, class T>
COHORT_IN_KERNEL T group_broadcast(Group g, T x, typename Group::linear_id_type local_linear_id = 0,
                                   detail::call_site site = detail::call_site::current()) {
  return detail::broadcast_in_group(g, x, local_linear_id, site);
}

template <detail::any_group Group, class T>
COHORT_IN_KERNEL T group_broadcast(Group g, T x, typename Group::id_type local_id,
                                   detail::call_site site = detail::call_site::current()) {
  return detail::broadcast_in_group(g, x, detail::linearize(local_id, g.get_local_range()), site);
}

template <detail::any_group Group>
COHORT_IN_KERNEL bool any_of_group(Group g, bool predicate,
                                   detail::call_site site = detail::call_site::current()) {
  detail::declare(g, "any_of_group", site);
  return detail::collective(g, site, [&](auto team) { return any(team, predicate); });
}

template <detail::any_group Group>
COHORT_IN_KERNEL bool all_of_group(Group g, bool predicate,
                                   detail::call_site site = detail::call_site::current()) {
  detail::declare(g, "all_of_group", site);
  return !any_of_group(g, !predicate, site);
}

template <detail::any_group Group>
COHORT_IN_KERNEL bool none_of_group(Group g, bool predicate,
                                    detail::call_site site = detail::call_site::current()) {
  detail::declare(g, "none_of_group", site);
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
  return detail::shuffle_in_group<cohort::target::shuffle_mode::down>(g, x, delta, "shift_group_left", site);
}

template <detail::any_group Group, class T>
COHORT_IN_KERNEL T shift_group_right(Group g, T x, typename Group::linear_id_type delta = 1,
                                     detail::call_site site = detail::call_site::current()) {
  return detail::shuffle_in_group<cohort::target::shuffle_mode::up>(g, x, delta, "shift_group_right", site);
}

template <detail::any_group Group, class T>
COHORT_IN_KERNEL T permute_group_by_xor(Group g, T x, typename Group::linear_id_type mask,
                                        detail::call_site site = detail::call_site::current()) {
  return detail::shuffle_in_group<cohort::target::shuffle_mode::butterfly>(g, x, mask, "permute_group_by_xor",
                                                                           site);
}

template <detail::any_group Group, class T>
COHORT_IN_KERNEL T select_from_group(Group g, T x, typename Group::id_type remote_local_id,
                                     detail::call_site site = detail::call_site::current()) {
  return detail::shuffle_in_group<cohort::target::shuffle_mode::index>(
      g, x, detail::linearize(remote_local_id, g.get_local_range()), "select_from_group", site);
}

}  // namespace sycl
