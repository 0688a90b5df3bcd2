// Pieces of messages.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>
#include <sycl/detail/operation.hpp>
#include <sycl/exception.hpp>
#include <vector>

namespace cohort::inline support {

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  (out << ... << parts);
  return out.str();
}

template <class... Parts>
sycl::exception error(sycl::errc code, const Parts&... parts) {
  return {code, text(parts...)};
}

/// "8, 16, 32"
std::string comma_list(const std::vector<std::size_t>& values);

/// "0-15, 20, 22-31", from ascending numbers. A long list is cut short.
std::string number_ranges(const std::vector<std::uint32_t>& ascending);

/// "256" or "(8, 4)", in SYCL's order of dimensions.
std::string shape_text(const std::size_t (&axes)[3], std::uint32_t dimensions);

/// The two faults of a root barrier, in the same words for every device.
inline constexpr const char* root_sync_missing =
    "a root-group collective was called in a launch without use_root_sync. Pass properties{use_root_sync}, "
    "or use "
    "cohort::launch_resident";
std::string left_root_barrier(std::uint64_t group, std::uint64_t barriers_passed);

/// The type that a kernel_record's signature names.
std::string name_in_signature(const char* signature);
std::string kernel_name(const sycl::detail::kernel_record& kernel);

}  // namespace cohort::inline support
