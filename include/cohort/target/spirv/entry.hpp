// SPIR-V: from the driver's work-item to SYCL's.
#pragma once

#include <cohort/target/spirv/primitives.hpp>

#define SYCL_EXTERNAL __attribute__((cohort_external))

namespace cohort::target {

COHORT_PRIMITIVE std::byte* local_memory() { return spirv::this_launch().local_memory; }

template <int Dimensions, class Body>
COHORT_PRIMITIVE void for_each_work_item(const Body& body) {
  body(this_position(Dimensions));
}

template <int Dimensions, class Body>
COHORT_PRIMITIVE void for_each_index(const Body& body) {
  const range_index own = this_range_index(Dimensions);
  for (int axis = 0; axis < Dimensions; ++axis) {
    if (own.axes[axis] >= this_launch().extent[axis]) return;
  }
  body(own);
}

/// Only the host's records are used. Its pass gets this one's code from the plugin.
template <void (*Run)(const void* entry)>
constexpr void add_code(kernel_record& record) {
  record.run_on_cpu = Run;
}

using local_address = __attribute__((address_space(3))) std::byte*;

template <class Entry>
[[clang::sycl_kernel_entry_point(gpu_kernel<Entry>)]] void gpu_entry(spirv::launch launch, Entry entry,
                                                                     local_address local) {
  // Only Intel's runtime for CPUs gives less alignment than is asked of it. The back end adds room for this.
  local += -reinterpret_cast<std::uintptr_t>(local) % max_local_alignment;
  launch.local_memory = (std::byte*)local;  // Only a C cast changes the address space.
  entry();
}

struct native_entry {
  static constexpr std::size_t work_items_per_share = work_items_per_gpu_share;

  template <class Entry>
  static void include_in_gpu_image(const Entry& entry) {
    gpu_entry(spirv::launch{}, entry, nullptr);
  }

  /// In the form that the front end gives a kernel's attributes.
  template <auto Demands>
  [[clang::annotate(COHORT_DEMANDS_ANNOTATION, Demands)]] COHORT_PRIMITIVE static void declare_demands() {}
};

}  // namespace cohort::target
