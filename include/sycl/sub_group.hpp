#pragma once

#include <sycl/detail/group_access.hpp>

namespace sycl {

/// Sub-groups cut a work-group's linear ids into runs. Only the last may be short.
class sub_group : public detail::lane_group_interface<sub_group> {
 public:
  sub_group() = delete;

  COHORT_IN_KERNEL linear_id_type get_group_linear_id() const noexcept { return work_group_.sub_group(); }
  COHORT_IN_KERNEL linear_id_type get_group_linear_range() const noexcept { return work_group_.sub_groups(); }
  COHORT_IN_KERNEL linear_id_type get_local_linear_id() const noexcept {
    return work_group_.rank % cohort::target::sub_group_width();
  }
  COHORT_IN_KERNEL linear_id_type get_local_linear_range() const noexcept {
    return work_group_.sub_group_size();
  }
  COHORT_IN_KERNEL range_type get_max_local_range() const noexcept {
    return cohort::target::sub_group_width();
  }

  COHORT_ANYWHERE friend bool operator==(const sub_group& a, const sub_group& b) noexcept {
    return a.work_group_.rank == b.work_group_.rank && a.work_group_.size == b.work_group_.size;
  }

 private:
  friend detail::factory;
  friend detail::group_access;
  COHORT_ANYWHERE explicit sub_group(cohort::detail::work_group_team work_group) : work_group_(work_group) {}
  COHORT_IN_KERNEL cohort::detail::whole_sub_group team() const { return {}; }

  cohort::detail::work_group_team work_group_;
};

template <>
struct is_group<sub_group> : std::true_type {};
template <>
struct ext::oneapi::experimental::is_fixed_topology_group<sub_group> : std::true_type {};

}  // namespace sycl
