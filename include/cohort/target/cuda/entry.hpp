// NVIDIA: from a CUDA thread to a work-item.
#pragma once

#include <cohort/abi.hpp>
#include <cohort/target/common/architecture.hpp>
#include <cohort/target/cuda/location.hpp>
#include <cohort/target/cuda/primitives.hpp>

#define SYCL_EXTERNAL __attribute__((cohort_external))

namespace cohort::target {

extern "C" {
alignas(max_local_alignment) extern __attribute__((address_space(3))) std::byte __cohort_local_memory[];
}

COHORT_PRIMITIVE std::byte* local_memory() { return (std::byte*)__cohort_local_memory; }

/// Calls `body(position)` for the work-items that fall to this thread: here, one.
template <int Dimensions, class Body>
COHORT_PRIMITIVE void for_each_work_item(const Body& body) {
  body(this_position());
}

/// Calls `body(index)` for this thread's share of a plain range.
template <int Dimensions, class Body>
COHORT_PRIMITIVE void for_each_index(const Body& body) {
  const range_index own = index_in_grid();
  for (int axis = 0; axis < Dimensions; ++axis) {
    if (own.axes[axis] >= this_launch().part.indices_left[axis]) return;
  }
  body(this_range_index(Dimensions));
}

/// Only the host's records are used. Its pass gets this one's code from the plugin.
template <void (*Run)(const void* entry)>
constexpr void add_code(kernel_record& record) {
  record.run_on_cpu = Run;
}

template <class Entry>
[[clang::sycl_kernel_entry_point(gpu_kernel<Entry>)]] void gpu_entry(launch_info, Entry entry) {
  entry();
}

struct native_entry {
  static constexpr std::size_t work_items_per_share = work_items_per_gpu_share;
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  static constexpr std::uint32_t architecture = nvidia_gpu_family + COHORT_CUDA_ARCH + 1;
#else
  static constexpr std::uint32_t architecture = nvidia_gpu_family + COHORT_CUDA_ARCH;
#endif

  template <class Entry>
  static void include_in_gpu_image(const Entry& entry) {
    gpu_entry(launch_info{}, entry);
  }

  /// In the form that the front end gives a kernel's attributes.
  template <auto Demands>
  [[clang::annotate(COHORT_DEMANDS_ANNOTATION, Demands)]] COHORT_PRIMITIVE static void declare_demands() {}

  template <class Body>
  COHORT_PRIMITIVE static void record_on_timeline(const Body& body) {
    const timeline_slots& slots = this_launch().timeline;
    if (local_linear_id() == 0 && group_linear_id() < slots.group_capacity) {
      group_record& record = slots.groups[group_linear_id()];
      record.start = device_clock();
      record.core = core_id();
    }
    body();
    // Lanes that finish together share one stamp.
    if ((active_lanes() & native_steps::lanes_below()) == 0 && group_linear_id() < slots.group_capacity) {
      group_record& record = slots.groups[group_linear_id()];
      const std::uint64_t now = device_clock();
      constexpr auto relaxed = memory_order::relaxed;
      atomic_fetch<operation::maximum>(&record.first_end_complement, ~now, relaxed, memory_scope::device);
      atomic_fetch<operation::maximum>(&record.last_end, now, relaxed, memory_scope::device);
    }
  }
};

}  // namespace cohort::target
