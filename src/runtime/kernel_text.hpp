// How messages name kernels, their launches and their faults.
#pragma once

#include <cstdint>
#include <string>
#include <sycl/detail/operation.hpp>

namespace cohort::runtime {

/// "256" or "(8, 4)", in SYCL's order of dimensions.
std::string shape_text(const std::size_t (&axes)[3], std::uint32_t dimensions);

/// The two faults of a root barrier, in the same words for every device.
inline constexpr const char* root_sync_missing =
    "a root-group collective was called in a launch without use_root_sync. Pass properties{use_root_sync}, "
    "or use cohort::launch_resident";
std::string left_root_barrier(std::uint64_t group, std::uint64_t barriers_passed);

/// The type that a kernel_record's signature names.
std::string name_in_signature(const char* signature);
std::string kernel_name(const sycl::detail::kernel_record& kernel);

}  // namespace cohort::runtime
