// What the groups that a kernel forms for itself have in common.
#pragma once

#include <sycl/detail/bases.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/sub_group.hpp>

namespace sycl::detail {

namespace bases {

/// Some lanes of a sub-group, and the place of that set among its siblings. A rank counts the members in
/// lower lanes.
template <class Team>
class lane_group : public lane_group_interface<lane_group<Team>> {
 public:
  COHORT_IN_KERNEL std::uint32_t get_group_linear_id() const noexcept { return index_; }
  COHORT_IN_KERNEL std::uint32_t get_group_linear_range() const noexcept { return count_; }
  COHORT_IN_KERNEL std::uint32_t get_local_linear_id() const noexcept { return team_.rank(); }
  COHORT_IN_KERNEL std::uint32_t get_local_linear_range() const noexcept { return team_.size(); }

 protected:
  COHORT_ANYWHERE lane_group(Team members, std::uint32_t index, std::uint32_t count)
      : team_(members), index_(index), count_(count) {}

 private:
  friend factory;
  friend group_access;
  COHORT_IN_KERNEL Team team() const { return team_; }

  Team team_;
  std::uint32_t index_;
  std::uint32_t count_;
};

}  // namespace bases

/// The lanes that are at `site` together, as the only group of its kind.
template <class Group>
COHORT_IN_KERNEL Group converged_group(call_site site) {
  cohort::target::enter_collective(site);
  return factory::make<Group>(cohort::detail::lane_set{cohort::target::active_lanes()}, 0U, 1U);
}

template <class Group>
concept group_of_lanes = any_group<Group> && Group::fence_scope == memory_scope::sub_group;

}  // namespace sycl::detail
