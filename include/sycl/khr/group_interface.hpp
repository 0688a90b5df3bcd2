// Khronos's group interface: one set of names for a group's place among its peers, at every level.
#pragma once

#include <span>
#include <version>
#ifdef __cpp_lib_mdspan
#include <mdspan>
#endif

#include <sycl/group.hpp>
#include <sycl/sub_group.hpp>

namespace sycl::khr {

template <class ParentGroup>
class member_item;

namespace detail {

#ifdef __cpp_lib_mdspan
/// The members that C++23 adds. Each of Shape is a size, or std::dynamic_extent for the group's own.
template <class Derived, class Index, std::size_t... Shape>
class with_extents_of {
 public:
  using extents_type = std::extents<Index, Shape...>;

  constexpr extents_type extents() const noexcept {
    if constexpr (rank_dynamic() == 0) {
      return {};
    } else {
      auto sizes = static_cast<const Derived&>(*this).core_.get_local_range();
      return extents_type(std::span<std::size_t, rank()>(&sizes[0], rank()));
    }
  }
  constexpr Index extent(std::size_t dimension) const noexcept { return extents().extent(dimension); }
  static constexpr std::size_t rank() noexcept { return extents_type::rank(); }
  static constexpr std::size_t rank_dynamic() noexcept { return extents_type::rank_dynamic(); }
  static constexpr std::size_t static_extent(std::size_t dimension) noexcept {
    return extents_type::static_extent(dimension);
  }
};
#else
template <class Derived, class Index, std::size_t... Shape>
class with_extents_of {};
#endif

template <class Derived, class Group, std::size_t Size, class Index = typename Group::linear_id_type>
using with_extents =
    std::conditional_t<Group::dimensions == 1, with_extents_of<Derived, Index, Size>,
                       std::conditional_t<Group::dimensions == 2, with_extents_of<Derived, Index, Size, Size>,
                                          with_extents_of<Derived, Index, Size, Size, Size>>>;

template <class Core>
class group_view : public with_extents<group_view<Core>, Core, std::dynamic_extent> {
 public:
  using id_type = typename Core::id_type;
  using linear_id_type = typename Core::linear_id_type;
  using range_type = typename Core::range_type;
  using size_type = linear_id_type;
  static constexpr int dimensions = Core::dimensions;
  static constexpr memory_scope fence_scope = Core::fence_scope;

  COHORT_IN_KERNEL group_view(Core group) noexcept : core_(group) {}
  COHORT_IN_KERNEL operator Core() const noexcept { return core_; }

  COHORT_IN_KERNEL id_type id() const noexcept { return core_.get_group_id(); }
  COHORT_IN_KERNEL linear_id_type linear_id() const noexcept { return core_.get_group_linear_id(); }
  COHORT_IN_KERNEL range_type range() const noexcept { return core_.get_group_range(); }
  COHORT_IN_KERNEL size_type size() const noexcept { return core_.get_local_linear_range(); }

  COHORT_IN_KERNEL friend bool operator==(const group_view& a, const group_view& b) noexcept {
    return a.core_ == b.core_;
  }

 private:
  template <class>
  friend class khr::member_item;
  template <class, class, std::size_t...>
  friend class with_extents_of;
  Core core_;
};

}  // namespace detail

template <int Dimensions = 1>
class work_group : public detail::group_view<group<Dimensions>> {
 public:
  COHORT_IN_KERNEL work_group(group<Dimensions> g) noexcept : detail::group_view<group<Dimensions>>(g) {}
};

class sub_group : public detail::group_view<sycl::sub_group> {
 public:
  using group_view::group_view;
  COHORT_IN_KERNEL size_type max_size() const noexcept { return cohort::target::sub_group_width(); }
};

template <class ParentGroup>
class member_item : public detail::with_extents<member_item<ParentGroup>, ParentGroup, 1> {
 public:
  using id_type = typename ParentGroup::id_type;
  using linear_id_type = typename ParentGroup::linear_id_type;
  using range_type = typename ParentGroup::range_type;
  using size_type = typename ParentGroup::size_type;
  static constexpr int dimensions = ParentGroup::dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_item;

  COHORT_IN_KERNEL id_type id() const noexcept { return parent_.core_.get_local_id(); }
  COHORT_IN_KERNEL linear_id_type linear_id() const noexcept { return parent_.core_.get_local_linear_id(); }
  COHORT_IN_KERNEL range_type range() const noexcept { return parent_.core_.get_local_range(); }
  COHORT_IN_KERNEL constexpr size_type size() const noexcept { return 1; }

  COHORT_IN_KERNEL friend bool operator==(const member_item& a, const member_item& b) noexcept {
    return a.parent_ == b.parent_ && a.id() == b.id();
  }

 private:
  friend sycl::detail::factory;
  COHORT_ANYWHERE explicit member_item(const ParentGroup& parent) : parent_(parent) {}
  ParentGroup parent_;
};

template <class Group>
  requires requires(Group g) { g.linear_id(); }
COHORT_IN_KERNEL member_item<Group> get_member_item(Group g) noexcept {
  return sycl::detail::factory::make<member_item<Group>>(g);
}

template <class Group>
COHORT_IN_KERNEL bool leader_of([[maybe_unused]] Group g) noexcept {
  if constexpr (Group::fence_scope == memory_scope::work_item) {
    return true;
  } else {
    return get_member_item(g).linear_id() == 0;
  }
}

}  // namespace sycl::khr
