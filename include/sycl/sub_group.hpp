#pragma once

#include <sycl/group_functions.hpp>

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

  // oneAPI's older spellings of the group functions.
  COHORT_IN_KERNEL void barrier(access::fence_space = access::fence_space::global_and_local,
                                detail::call_site site = detail::call_site::current()) const;
#define COHORT_OLDER_SHUFFLE(name, function)                                                           \
  template <class T>                                                                                   \
  COHORT_IN_KERNEL T name(T x, id_type operand, detail::call_site site = detail::call_site::current()) \
      const {                                                                                          \
    return function(*this, x, static_cast<linear_id_type>(operand[0]), site);                          \
  }
  COHORT_OLDER_SHUFFLE(shuffle, select_from_group)
  COHORT_OLDER_SHUFFLE(shuffle_down, shift_group_left)
  COHORT_OLDER_SHUFFLE(shuffle_up, shift_group_right)
  COHORT_OLDER_SHUFFLE(shuffle_xor, permute_group_by_xor)
#undef COHORT_OLDER_SHUFFLE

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

COHORT_IN_KERNEL inline void sub_group::barrier(access::fence_space, detail::call_site site) const {
  group_barrier(*this, memory_scope::sub_group, site);
}

}  // namespace sycl
