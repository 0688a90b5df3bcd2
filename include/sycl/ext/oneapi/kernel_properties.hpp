// Properties of a kernel. Pass them before the kernel, or return them from its `get(properties_tag)`.
#pragma once

#include <cstdint>

#include <sycl/aspect.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>

namespace sycl::ext::oneapi::experimental {

struct properties_tag {};

struct work_group_size_key : sycl::detail::property_key<0> {
  template <std::size_t... Sizes>
  using value_t = property_value<work_group_size_key, sycl::detail::constant<Sizes>...>;
};
template <std::size_t... Sizes>
inline constexpr work_group_size_key::value_t<Sizes...> work_group_size;

struct work_group_size_hint_key : sycl::detail::property_key<1> {
  template <std::size_t... Sizes>
  using value_t = property_value<work_group_size_hint_key, sycl::detail::constant<Sizes>...>;
};
template <std::size_t... Sizes>
inline constexpr work_group_size_hint_key::value_t<Sizes...> work_group_size_hint;

struct sub_group_size_key : sycl::detail::property_key<2> {
  template <std::uint32_t Size>
  using value_t = property_value<sub_group_size_key, sycl::detail::constant<Size>>;
};
template <std::uint32_t Size>
inline constexpr sub_group_size_key::value_t<Size> sub_group_size;

struct device_has_key : sycl::detail::property_key<3> {
  template <aspect... Aspects>
  using value_t = property_value<device_has_key, sycl::detail::constant<Aspects>...>;
};
template <aspect... Aspects>
inline constexpr device_has_key::value_t<Aspects...> device_has;

/// Keeps every work-group of the launch resident, which the root group's collectives need.
struct use_root_sync_key : sycl::detail::property_key<4> {
  using value_t = property_value<use_root_sync_key>;
};
inline constexpr use_root_sync_key::value_t use_root_sync;

/// The bytes of local memory that get_work_group_scratch_memory() gives each work-group of the launch.
struct work_group_scratch_size : sycl::detail::property_key<5> {
  using key_t = work_group_scratch_size;
  constexpr work_group_scratch_size(std::size_t bytes) : value(bytes) {}
  std::size_t value;
};
using work_group_scratch_size_key = work_group_scratch_size;

}  // namespace sycl::ext::oneapi::experimental
