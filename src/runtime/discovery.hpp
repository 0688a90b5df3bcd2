// Which devices a program sees: those that it has code for and that COHORT_DEVICE allows.
#pragma once

#include <string>
#include <vector>

#include "runtime/device.hpp"

namespace cohort::runtime {

struct platform {
  sycl::backend backend;
  const char* name;
};

struct context {
  std::vector<sycl::device> devices;
  sycl::async_handler on_error;
  sycl::property_list properties;
};

const platform& platform_of(const device& member);

/// GPUs first. Throws if COHORT_DEVICE names one that cannot be used.
std::vector<device*> visible_devices();

/// Why the program sees no GPU, and what would change that.
std::string why_no_gpu();

}  // namespace cohort::runtime
