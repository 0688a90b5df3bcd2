// Facts of the hardware. Each throws errc::feature_not_supported on a device that lacks its aspect.
#pragma once

#include <sycl/info/device.hpp>

namespace sycl::detail {

template <aspect Needed, class Fact>
struct fact_with_aspect : Fact {
  static constexpr aspect needed = Needed;
};

}  // namespace sycl::detail

namespace sycl::ext::intel::info::device {

#define COHORT_FACT(field, needed)                                                                          \
  struct field : sycl::detail::fact_with_aspect<                                                            \
                     aspect::needed, sycl::detail::device_fact<decltype(sycl::detail::device_facts::field), \
                                                               &sycl::detail::device_facts::field>> {}
COHORT_FACT(device_id, ext_intel_device_id);
COHORT_FACT(max_mem_bandwidth, ext_intel_max_mem_bandwidth);
COHORT_FACT(memory_bus_width, ext_intel_memory_bus_width);
COHORT_FACT(memory_clock_rate, ext_intel_memory_clock_rate);
COHORT_FACT(pci_address, ext_intel_pci_address);
COHORT_FACT(uuid, ext_intel_device_info_uuid);
#undef COHORT_FACT

/// In bytes, now.
struct free_memory {
  using return_type = std::uint64_t;
  static constexpr aspect needed = aspect::ext_intel_free_memory;
};

// These are of Intel's GPUs, so no device has their aspects.
#define COHORT_FACT(name)                                                                                    \
  struct name                                                                                                \
      : sycl::detail::fact_with_aspect<aspect::ext_intel_##name, sycl::detail::common_fact<std::uint32_t>> { \
  }
COHORT_FACT(gpu_eu_count);
COHORT_FACT(gpu_eu_count_per_subslice);
COHORT_FACT(gpu_eu_simd_width);
COHORT_FACT(gpu_hw_threads_per_eu);
COHORT_FACT(gpu_slices);
COHORT_FACT(gpu_subslices_per_slice);
#undef COHORT_FACT

}  // namespace sycl::ext::intel::info::device
