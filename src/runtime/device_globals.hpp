// The program's device_global variables. The host's object is the CPU's copy, and its address names the
// variable on every other device.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <vector>

#include "runtime/device.hpp"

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

/// One device's copy of each variable, made on first use.
class device_global_copies {
 public:
  explicit device_global_copies(device& owner);

  /// An address within a device_global stands for the same place in the copy. Any other is itself.
  void* address_for(const void* address);

 private:
  device& owner_;
  std::mutex mutex_;
  std::map<const void*, std::byte*> copies_;
};

}  // namespace cohort::runtime
