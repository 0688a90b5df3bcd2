// What handler and queue need to copy to and from a device_global.
#pragma once

#include <cstddef>
#include <type_traits>

#include <cohort/abi.hpp>

namespace sycl::ext::oneapi::experimental {
/// The tag gets into the name of each such variable, where the plugin looks for it.
template <class T, class Properties>
class [[gnu::abi_tag(COHORT_DEVICE_GLOBAL_TAG)]] device_global;
}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

template <class T>
// NOLINTNEXTLINE(bugprone-sizeof-expression): what is no array is one element.
inline constexpr std::size_t element_count = sizeof(T) / sizeof(std::remove_all_extents_t<T>);

/// The address that stands, in a copy, for `count` units from `start` on. Throws if the variable is too
/// small.
void* part_of_device_global(const void* variable, std::size_t bytes, std::size_t unit, std::size_t count,
                            std::size_t start);

template <class T, class Properties>
void* part_of(const ext::oneapi::experimental::device_global<T, Properties>& variable, std::size_t unit,
              std::size_t count, std::size_t start) {
  return part_of_device_global(&variable, sizeof(T), unit, count, start);
}

}  // namespace sycl::detail
