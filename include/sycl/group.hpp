#pragma once

#include <sycl/device_event.hpp>

namespace sycl {

/// A work-group, as one of its work-items sees it.
template <int Dimensions = 1>
class group : public detail::group_copies<group<Dimensions>> {
 public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;

  COHORT_ANYWHERE id_type get_group_id() const noexcept { return group_id_; }
  COHORT_ANYWHERE std::size_t get_group_id(int dimension) const noexcept { return group_id_[dimension]; }
  COHORT_ANYWHERE std::size_t operator[](int dimension) const noexcept { return group_id_[dimension]; }
  COHORT_ANYWHERE id_type get_local_id() const noexcept { return local_id_; }
  COHORT_ANYWHERE std::size_t get_local_id(int dimension) const noexcept { return local_id_[dimension]; }
  COHORT_ANYWHERE range_type get_local_range() const noexcept { return local_range_; }
  COHORT_ANYWHERE std::size_t get_local_range(int dimension) const noexcept {
    return local_range_[dimension];
  }
  COHORT_ANYWHERE range_type get_max_local_range() const noexcept { return local_range_; }
  COHORT_ANYWHERE range_type get_group_range() const noexcept { return group_range_; }
  COHORT_ANYWHERE std::size_t get_group_range(int dimension) const noexcept {
    return group_range_[dimension];
  }

  COHORT_ANYWHERE std::size_t get_group_linear_id() const noexcept {
    return detail::linearize(group_id_, group_range_);
  }
  COHORT_ANYWHERE std::size_t get_local_linear_id() const noexcept {
    return detail::linearize(local_id_, local_range_);
  }
  COHORT_ANYWHERE std::size_t get_group_linear_range() const noexcept { return group_range_.size(); }
  COHORT_ANYWHERE std::size_t get_local_linear_range() const noexcept { return local_range_.size(); }
  COHORT_ANYWHERE bool leader() const noexcept { return get_local_linear_id() == 0; }

  /// These two are for hierarchical kernels, and are defined in hierarchical.hpp.
  template <class Function>
  void parallel_for_work_item(const Function& function) const noexcept;
  template <class Function>
  void parallel_for_work_item(range_type logical_range, const Function& function) const noexcept;

  // SYCL 1.2.1's spellings.
  COHORT_ANYWHERE id_type get_id() const noexcept { return group_id_; }
  COHORT_ANYWHERE std::size_t get_id(int dimension) const noexcept { return group_id_[dimension]; }
  COHORT_ANYWHERE std::size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  COHORT_ANYWHERE range_type get_global_range() const noexcept { return group_range_ * local_range_; }
  COHORT_ANYWHERE std::size_t get_global_range(int dimension) const noexcept {
    return get_global_range()[dimension];
  }

  COHORT_ANYWHERE friend bool operator==(const group& a, const group& b) noexcept {
    return a.group_id_ == b.group_id_ && a.group_range_ == b.group_range_ && a.local_range_ == b.local_range_;
  }

 private:
  friend detail::factory;
  friend detail::group_access;
  friend detail::group_copies<group>;

  COHORT_ANYWHERE explicit group(const cohort::target::position& at, bool is_hierarchical = false)
      : group_id_(detail::from_axes<id_type>(at.group_id)),
        group_range_(detail::from_axes<range_type>(at.group_count)),
        local_id_(detail::from_axes<id_type>(at.local_id)),
        local_range_(detail::from_axes<range_type>(at.local_size)),
        is_hierarchical_(is_hierarchical) {}

  COHORT_ANYWHERE const group& copiers() const { return *this; }
  COHORT_ANYWHERE bool is_hierarchical() const { return is_hierarchical_; }

  COHORT_ANYWHERE cohort::detail::work_group_team team() const {
    return {static_cast<std::uint32_t>(get_local_linear_id()),
            static_cast<std::uint32_t>(local_range_.size())};
  }

  id_type group_id_;
  range_type group_range_;
  id_type local_id_;
  range_type local_range_;
  bool is_hierarchical_;  ///< One work-item stands for the whole group.
};

template <int Dimensions>
struct is_group<group<Dimensions>> : std::true_type {};
template <int Dimensions>
struct ext::oneapi::experimental::is_fixed_topology_group<group<Dimensions>> : std::true_type {};

}  // namespace sycl
