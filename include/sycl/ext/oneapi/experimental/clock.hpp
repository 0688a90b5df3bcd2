// Clocks for kernels. Reads are never merged or moved out of a loop.
#pragma once

#include <cstdint>

#include <cohort/target/location.hpp>

namespace sycl::ext::oneapi::experimental {

enum class clock_scope : int { sub_group, work_group, device };

/// The device's clock counts nanoseconds. The narrower ones count a multiprocessor's cycles on a GPU.
template <clock_scope Scope = clock_scope::sub_group>
COHORT_IN_KERNEL std::uint64_t clock() {
  return Scope == clock_scope::device ? cohort::target::device_clock() : cohort::target::core_clock();
}

}  // namespace sycl::ext::oneapi::experimental
