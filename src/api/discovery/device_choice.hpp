// Which back ends and devices the environment allows: COHORT_DEVICE, ONEAPI_DEVICE_SELECTOR and the checker.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/discovery/device_filter.hpp"

namespace cohort::runtime {

struct device_choice {
  /// Whether any of its devices may be allowed.
  bool allows(const backend& owner) const;
  bool allows(const backend& owner, std::uint32_t index, sycl::info::device_type type) const;
  /// For a device that does not tell its type.
  bool allows(const backend& owner, std::uint32_t index) const;

  std::vector<backend*> accelerators;  ///< Built-in and registered, allowed or not.
  backend* host;

  const backend* only_backend = nullptr;
  std::optional<std::uint32_t> only_index{};
  device_filter filter{};
  std::string variables{};  ///< Those that narrow the choice, with their values. It may be empty.
};

/// Read once. Throws errc::invalid, with the value and what is allowed, for as long as a variable is wrong.
const device_choice& the_device_choice();

/// The setting with which the CPU poses as a GPU, for advice.
std::string simulated_gpu_setting(const device_choice& choice);

}  // namespace cohort::runtime
