// The calling work-item's place, from anywhere in a kernel. Dimensions must be those of the launch.
#pragma once

#include <sycl/item.hpp>
#include <sycl/nd_item.hpp>

namespace sycl::ext::oneapi {

namespace this_work_item {

template <int Dimensions>
COHORT_IN_KERNEL nd_item<Dimensions> get_nd_item() {
  return sycl::detail::factory::make<nd_item<Dimensions>>(cohort::target::this_position(Dimensions));
}

template <int Dimensions>
COHORT_IN_KERNEL group<Dimensions> get_work_group() {
  return get_nd_item<Dimensions>().get_group();
}

COHORT_IN_KERNEL inline sub_group get_sub_group() {
  return sycl::detail::factory::make<sub_group>(cohort::detail::this_work_group_team());
}

}  // namespace this_work_item

// The older spellings.
namespace experimental {

template <int Dimensions>
COHORT_IN_KERNEL nd_item<Dimensions> this_nd_item() {
  return oneapi::this_work_item::get_nd_item<Dimensions>();
}

template <int Dimensions>
COHORT_IN_KERNEL group<Dimensions> this_group() {
  return oneapi::this_work_item::get_work_group<Dimensions>();
}

COHORT_IN_KERNEL inline sub_group this_sub_group() { return oneapi::this_work_item::get_sub_group(); }

/// Also in a kernel over a plain range.
template <int Dimensions>
COHORT_IN_KERNEL item<Dimensions, false> this_item() {
  using result = item<Dimensions, false>;
  const auto& launch = cohort::target::this_launch();
  if (launch.extent[0] == 0) {
    const nd_item<Dimensions> work_item = this_nd_item<Dimensions>();
    return sycl::detail::factory::make<result>(work_item.get_global_id(), work_item.get_global_range(),
                                               work_item.get_offset());
  }
  const auto offset = sycl::detail::from_axes<id<Dimensions>>(launch.offset);
  const auto index =
      sycl::detail::from_axes<id<Dimensions>>(cohort::target::this_range_index(Dimensions).axes);
  return sycl::detail::factory::make<result>(
      index + offset, sycl::detail::from_axes<range<Dimensions>>(launch.extent), offset);
}

template <int Dimensions>
COHORT_IN_KERNEL id<Dimensions> this_id() {
  return this_item<Dimensions>().get_id();
}

}  // namespace experimental
}  // namespace sycl::ext::oneapi
