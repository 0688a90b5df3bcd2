// How the group functions get from a SYCL group to the team that runs its collectives.
#pragma once

#include <type_traits>

#include <cohort/collectives/partial_folds.hpp>
#include <sycl/detail/bases.hpp>
#include <sycl/id.hpp>
#include <sycl/memory_model.hpp>

namespace sycl {

template <class T>
struct is_group : std::false_type {};
template <class T>
inline constexpr bool is_group_v = is_group<T>::value;

namespace ext::oneapi::experimental {
template <class T>
struct is_fixed_topology_group : std::false_type {};
template <class T>
inline constexpr bool is_fixed_topology_group_v = is_fixed_topology_group<T>::value;

template <class T>
struct is_user_constructed_group : std::false_type {};
template <class T>
inline constexpr bool is_user_constructed_group_v = is_user_constructed_group<T>::value;
}  // namespace ext::oneapi::experimental

namespace detail {

using cohort::target::call_site;

template <class T>
concept any_group = is_group_v<std::remove_cvref_t<T>>;

struct group_access {
  template <class Group>
  COHORT_IN_KERNEL static auto team(const Group& group) {
    return group.team();
  }
};

/// Tells the checker which collective the caller is about to enter.
template <class... Types, class Group>
COHORT_PRIMITIVE void declare(const Group& group, const char* name, call_site site,
                              cohort::target::call_rules rules = cohort::target::call_rules::core) {
  using cohort::target::call_level;
  if (!cohort::target::is_checked()) return;
  if constexpr (Group::fence_scope == memory_scope::sub_group) {
    const std::uint64_t members = group_access::team(group).members();
    cohort::target::declare_call<Types...>(name, site, {call_level::lanes, rules, members});
  } else {
    constexpr call_level level = Group::fence_scope == memory_scope::work_group ? call_level::work_group
                                 : Group::fence_scope < memory_scope::device    ? call_level::cluster
                                                                                : call_level::root;
    cohort::target::declare_call<Types...>(name, site, {level, rules, 0});
  }
}

/// An argument of that collective which every member must pass alike.
template <class T>
COHORT_PRIMITIVE void uniform(const char* name, const T& value) {
  if (cohort::target::is_checked()) cohort::target::require_uniform(name, value);
}

/// Only a pointer is sure to have the same bits wherever it refers to the same element.
template <class Iterator>
COHORT_PRIMITIVE void uniform_iterator(const char* name, const Iterator& at) {
  if constexpr (std::is_pointer_v<Iterator>) uniform(name, at);
}

/// Runs `body(team)` as one collective: notes where it was called, and orders the members' memory.
template <class Group, class Body>
COHORT_COLLECTIVE auto collective(const Group& group, call_site site, const Body& body) {
  cohort::target::enter_collective(site);
  const auto run = [&](auto team) __attribute__((always_inline)) {
    const auto result = body(team);
    order_memory(team);
    return result;
  };
  const auto team = group_access::team(group);
  if constexpr (cohort::target::static_sub_group_width != 0 && requires { team.in_step(); }) {
    if (cohort::target::are_all_lanes_here()) [[likely]]
      return run(team.in_step());
  }
  return run(team);
}

template <class Group>
COHORT_IN_KERNEL cohort::detail::share share_of(const Group& group) {
  return {group.get_local_linear_id(), group.get_local_linear_range()};
}

namespace bases {

/// The members that every one-dimensional group of lanes has, given four numbers by Derived.
template <class Derived>
class lane_group_interface {
 public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  COHORT_IN_KERNEL id_type get_group_id() const noexcept { return self().get_group_linear_id(); }
  COHORT_IN_KERNEL id_type get_local_id() const noexcept { return self().get_local_linear_id(); }
  COHORT_IN_KERNEL range_type get_group_range() const noexcept { return self().get_group_linear_range(); }
  COHORT_IN_KERNEL range_type get_local_range() const noexcept { return self().get_local_linear_range(); }
  COHORT_IN_KERNEL bool leader() const noexcept { return self().get_local_linear_id() == 0; }

 private:
  COHORT_IN_KERNEL const Derived& self() const { return static_cast<const Derived&>(*this); }
};

}  // namespace bases

}  // namespace detail
}  // namespace sycl
