// Which devices a program sees: those that it has code for, that COHORT_DEVICE allows and that fall to
// its rank.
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

/// 80 for an image of sm_80 and sm_90.
int oldest_architecture_in(const target::gpu_image& image);

/// Why the program sees no GPU, and what would change that.
std::string why_no_gpu();

}  // namespace cohort::runtime
