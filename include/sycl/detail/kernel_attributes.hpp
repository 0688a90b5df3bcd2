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

// Without the plugin a compiler would ignore these two, and the kernel would run with another size. So each
// name is put in parentheses, which is an error in an attribute and harmless in most declarations and calls.
// An editor cannot be told from clang without the plugin, so clang has to be told the route.
#if defined(COHORT_LIBRARY_ROUTE) || !defined(__clang__)
#define COHORT_WARN(text) _Pragma(#text)
#define COHORT_REFUSE(attribute, advice, ...) COHORT_REFUSE_##__VA_OPT__(USED)(attribute, advice)(__VA_ARGS__)
#define COHORT_REFUSE_(attribute, advice) attribute
#define COHORT_REFUSE_USED(attribute, advice) COHORT_WARN(GCC warning advice)(attribute)
#define reqd_sub_group_size(...)                                                                    \
  COHORT_REFUSE(reqd_sub_group_size, "without Cohort's plugin, use the property sub_group_size<N>", \
                __VA_ARGS__)
#define reqd_work_group_size(...)                                                                     \
  COHORT_REFUSE(reqd_work_group_size, "without Cohort's plugin, use the property work_group_size<N>", \
                __VA_ARGS__)
#endif
