// The group of all work-items of a launch.
//
// The queries work in any nd_range kernel. group_barrier needs the use_root_sync property, and so do the
// broadcast, votes, reduce and scans, which Cohort adds. docs/root-group.md has the rules.
#pragma once

#include <cohort/collectives/root_collectives.hpp>
#include <sycl/ext/oneapi/experimental/forward_progress.hpp>
#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/ext/oneapi/kernel_properties.hpp>

namespace sycl::ext::oneapi::experimental {

template <int Dimensions>
class root_group {
 public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::device;

  id_type get_group_id() const { return {}; }
  id_type get_local_id() const { return item_.get_global_id(); }
  range_type get_group_range() const { return range_type{} + 1; }
  range_type get_local_range() const { return item_.get_global_range(); }
  range_type get_max_local_range() const { return get_local_range(); }
  std::size_t get_group_linear_id() const { return 0; }
  std::size_t get_local_linear_id() const { return item_.get_global_linear_id(); }
  std::size_t get_group_linear_range() const { return 1; }
  std::size_t get_local_linear_range() const { return get_local_range().size(); }
  bool leader() const { return get_local_linear_id() == 0; }

  // The caller's work-item, sub-group or work-group among all those of the launch.

  template <execution_scope Scope>
  auto get_id() const {
    static_assert(Scope != execution_scope::root_group, "the scope must be narrower than the root group");
    if constexpr (Scope == execution_scope::work_item) {
      return item_.get_global_id();
    } else if constexpr (Scope == execution_scope::work_group) {
      return item_.get_group().get_group_id();
    } else {
      const sub_group own = item_.get_sub_group();
      return id<1>(item_.get_group_linear_id() * own.get_group_linear_range() + own.get_group_linear_id());
    }
  }

  template <execution_scope Scope>
  auto get_range() const {
    static_assert(Scope != execution_scope::root_group, "the scope must be narrower than the root group");
    if constexpr (Scope == execution_scope::work_item) {
      return item_.get_global_range();
    } else if constexpr (Scope == execution_scope::work_group) {
      return item_.get_group_range();
    } else {
      return range<1>(item_.get_group_range().size() * item_.get_sub_group().get_group_linear_range());
    }
  }

  template <execution_scope Scope>
  std::size_t get_linear_id() const {
    if constexpr (Scope == execution_scope::work_item) return get_local_linear_id();
    return sycl::detail::linearize(get_id<Scope>(), get_range<Scope>());
  }

  template <execution_scope Scope>
  std::size_t get_linear_range() const {
    return get_range<Scope>().size();
  }

 private:
  friend sycl::detail::factory;
  friend sycl::detail::group_access;
  explicit root_group(const nd_item<Dimensions>& item) : item_(item) {}

  cohort::detail::root_team<Dimensions> team() const {
    return {sycl::detail::group_access::team(item_.get_group()), get_local_linear_id()};
  }

  nd_item<Dimensions> item_;
};

template <int Dimensions>
struct is_fixed_topology_group<root_group<Dimensions>> : std::true_type {};

template <int Dimensions>
group<Dimensions> get_child_group(root_group<Dimensions>) {
  return oneapi::this_work_item::get_work_group<Dimensions>();
}

template <int Dimensions>
sub_group get_child_group(group<Dimensions>) {
  return oneapi::this_work_item::get_sub_group();
}

namespace this_work_item {
template <int Dimensions>
root_group<Dimensions> get_root_group() {
  return oneapi::this_work_item::get_nd_item<Dimensions>().ext_oneapi_get_root_group();
}
}  // namespace this_work_item

namespace this_kernel {
using this_work_item::get_root_group;
}

}  // namespace sycl::ext::oneapi::experimental

template <int Dimensions>
struct sycl::is_group<sycl::ext::oneapi::experimental::root_group<Dimensions>> : std::true_type {};
