// Checks a launch against a device, at submission.
#pragma once

#include "runtime/device.hpp"

namespace cohort::runtime {

/// Throws what SYCL says it must, with the value, the limit and the remedy.
launch_plan plan_launch(device& target, const sycl::detail::kernel_launch& launch);

/// Throws errc::kernel_not_supported if the kernel cannot run on the device at all.
sycl::detail::kernel_limits require_support(device& target, kernel_record& kernel);

}  // namespace cohort::runtime
