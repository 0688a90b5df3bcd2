// What each kernel attribute demands. The plugin turns [[sycl::name(arguments)]] into a constant call of
// `name` here, and merges the result into the record of each kernel that has the attribute.
#pragma once

#include <sycl/aspect.hpp>
#include <sycl/detail/operation.hpp>

namespace sycl::detail::attributes {

/// Not constexpr, so that the compiler's error names it.
void a_size_must_be_positive();

template <class Size>
constexpr std::size_t positive(Size size) {
  if (size <= 0) a_size_must_be_positive();
  return static_cast<std::size_t>(size);
}

template <class Size>
constexpr kernel_demands reqd_sub_group_size(Size size) {
  kernel_demands demands{};
  demands.sub_group_size = static_cast<std::uint32_t>(positive(size));
  return demands;
}

template <class... Sizes>
constexpr kernel_demands reqd_work_group_size(Sizes... sizes) {
  static_assert(sizeof...(sizes) >= 1 && sizeof...(sizes) <= 3, "a work-group has one to three dimensions");
  kernel_demands demands{};
  for (std::size_t& size : demands.work_group_size) size = 1;
  std::size_t axis = sizeof...(sizes);
  ((demands.work_group_size[--axis] = positive(sizes)), ...);
  return demands;
}

template <class... Aspects>
constexpr kernel_demands device_has(Aspects... aspects) {
  kernel_demands demands{};
  demands.aspects = ((std::uint64_t{1} << static_cast<unsigned>(aspect{aspects})) | ... | 0);
  return demands;
}

template <class... Sizes>
constexpr kernel_demands work_group_size_hint(Sizes...) {
  return {};
}

/// Gets the `sizeof` of the attribute's type.
constexpr kernel_demands vec_type_hint(std::size_t) { return {}; }

}  // namespace sycl::detail::attributes
