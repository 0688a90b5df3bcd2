// The program's device_global variables. The host's object is the CPU's copy, and its address names the
// variable on every other device.
#pragma once

#include <cstddef>
#include <vector>

namespace cohort::runtime {

struct device_global {
  const void* on_host;
  std::size_t bytes;
  std::vector<std::byte> initial_value;  ///< Without its trailing zeros.
};

/// The first call keeps the value, so it must come before the CPU can change it.
void register_device_global(const void* on_host, std::size_t bytes);

/// Null if the address is in none. The result lives as long as the variable.
const device_global* device_global_holding(const void* address);

}  // namespace cohort::runtime
