// The state behind sycl::context.
#pragma once

#include <algorithm>
#include <vector>

#include "runtime/device.hpp"

namespace cohort::runtime {

struct context {
  bool has(const device& member) const { return std::ranges::find(devices, &member) != devices.end(); }

  std::vector<device*> devices;  ///< Of one platform.
  sycl::async_handler on_error;
  sycl::property_list properties;
};

}  // namespace cohort::runtime
