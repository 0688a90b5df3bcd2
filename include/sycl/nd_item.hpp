#pragma once

#include <sycl/group.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/nd_range.hpp>
#include <sycl/sub_group.hpp>

namespace sycl {

namespace ext::oneapi::experimental {
template <int Dimensions>
class root_group;
}
namespace ext::codeplay::experimental::cuda {
template <int Dimensions>
class cluster_group;
}

template <int Dimensions = 1>
class nd_item : public detail::group_copies<nd_item<Dimensions>> {
 public:
  static constexpr int dimensions = Dimensions;

  nd_item() = delete;

  COHORT_ANYWHERE id<Dimensions> get_global_id() const noexcept { return id_from_zero() + offset_; }
  COHORT_ANYWHERE std::size_t get_global_id(int dimension) const noexcept {
    return get_global_id()[dimension];
  }
  COHORT_ANYWHERE std::size_t get_global_linear_id() const noexcept {
    return detail::linearize(id_from_zero(), get_global_range());
  }
  COHORT_ANYWHERE id<Dimensions> get_local_id() const noexcept { return group_.get_local_id(); }
  COHORT_ANYWHERE std::size_t get_local_id(int dimension) const noexcept {
    return group_.get_local_id(dimension);
  }
  COHORT_ANYWHERE std::size_t get_local_linear_id() const noexcept { return group_.get_local_linear_id(); }

  COHORT_ANYWHERE group<Dimensions> get_group() const noexcept { return group_; }
  COHORT_ANYWHERE std::size_t get_group(int dimension) const noexcept { return group_[dimension]; }
  COHORT_ANYWHERE std::size_t get_group_linear_id() const noexcept { return group_.get_group_linear_id(); }
  COHORT_IN_KERNEL sub_group get_sub_group() const noexcept {
    return detail::factory::make<sub_group>(detail::group_access::team(group_));
  }
  auto ext_oneapi_get_root_group() const noexcept {
    return detail::factory::make<ext::oneapi::experimental::root_group<Dimensions>>(*this);
  }
  COHORT_IN_KERNEL auto ext_codeplay_cuda_get_cluster_group() const noexcept {
    return detail::factory::make<ext::codeplay::experimental::cuda::cluster_group<Dimensions>>(group_);
  }

  COHORT_ANYWHERE range<Dimensions> get_group_range() const noexcept { return group_.get_group_range(); }
  COHORT_ANYWHERE std::size_t get_group_range(int dimension) const noexcept {
    return get_group_range()[dimension];
  }
  COHORT_ANYWHERE range<Dimensions> get_local_range() const noexcept { return group_.get_local_range(); }
  COHORT_ANYWHERE std::size_t get_local_range(int dimension) const noexcept {
    return get_local_range()[dimension];
  }
  COHORT_ANYWHERE range<Dimensions> get_global_range() const noexcept {
    return get_group_range() * get_local_range();
  }
  COHORT_ANYWHERE std::size_t get_global_range(int dimension) const noexcept {
    return get_global_range()[dimension];
  }
  COHORT_ANYWHERE id<Dimensions> get_offset() const noexcept { return offset_; }
  COHORT_ANYWHERE nd_range<Dimensions> get_nd_range() const noexcept {
    return {get_global_range(), get_local_range(), offset_};
  }

  /// SYCL 1.2.1's spelling of group_barrier.
  COHORT_IN_KERNEL void barrier(access::fence_space = access::fence_space::global_and_local,
                                detail::call_site site = detail::call_site::current()) const {
    group_barrier(group_, memory_scope::work_group, site);
  }

  COHORT_ANYWHERE friend bool operator==(const nd_item& a, const nd_item& b) noexcept {
    return a.group_ == b.group_ && a.get_local_id() == b.get_local_id() && a.offset_ == b.offset_;
  }

 private:
  friend detail::factory;
  friend detail::group_copies<nd_item>;

  COHORT_ANYWHERE const group<Dimensions>& copiers() const { return group_; }
  COHORT_ANYWHERE static bool is_hierarchical() { return false; }

  COHORT_ANYWHERE explicit nd_item(const cohort::target::position& at)
      : group_(detail::factory::make<group<Dimensions>>(at)),
        offset_(detail::from_axes<id<Dimensions>>(at.offset)) {}

  COHORT_ANYWHERE id<Dimensions> id_from_zero() const {
    id<Dimensions> index;
    for (int d = 0; d < Dimensions; ++d)
      index[d] = group_[d] * group_.get_local_range(d) + group_.get_local_id(d);
    return index;
  }

  group<Dimensions> group_;
  id<Dimensions> offset_;
};

}  // namespace sycl
