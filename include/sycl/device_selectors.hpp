// SYCL 1.2.1's selector classes.
#pragma once

#include <sycl/device.hpp>

namespace sycl {

class device_selector {
 public:
  virtual ~device_selector() = default;
  virtual int operator()(const device& candidate) const = 0;
  device select_device() const { return device(*this); }
};

#define COHORT_SELECTOR(name)                                                              \
  class name : public device_selector {                                                    \
   public:                                                                                 \
    int operator()(const device& candidate) const override { return name##_v(candidate); } \
  };
COHORT_SELECTOR(default_selector)
COHORT_SELECTOR(cpu_selector)
COHORT_SELECTOR(gpu_selector)
COHORT_SELECTOR(accelerator_selector)
#undef COHORT_SELECTOR

}  // namespace sycl
