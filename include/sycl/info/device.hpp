// What can be asked of a device. Each descriptor names the field of `device_facts` that answers it.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include <sycl/aspect.hpp>
#include <sycl/khr/execution_location.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/range.hpp>

namespace sycl {

class device;
class kernel_id;
class platform;

namespace info {
enum class device_type : unsigned { cpu, gpu, accelerator, custom, automatic, host, all };
enum class local_mem_type : int { none, local, global };
enum class global_mem_cache_type : int { none, read_only, read_write };
enum class execution_capability : unsigned { exec_kernel, exec_native_kernel };
enum class fp_config : int {
  denorm,
  inf_nan,
  round_to_nearest,
  round_to_zero,
  round_to_inf,
  fma,
  correctly_rounded_divide_sqrt,
  soft_float
};
enum class partition_property : int {
  no_partition,
  partition_equally,
  partition_by_counts,
  partition_by_affinity_domain,
#ifdef SYCL_IMPLEMENTATION_ONEAPI
  // No device lists it. Code for Intel's compiler has a case for it, to quieten -Wswitch.
  ext_intel_partition_by_cslice
#endif
};
enum class partition_affinity_domain : int {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable
};
}  // namespace info

namespace detail {

struct device_facts {
  info::device_type device_type;
  info::local_mem_type local_mem_type;
  std::string name;
  std::string vendor;
  std::string version;
  std::string driver_version;
  std::uint32_t vendor_id;
  std::uint32_t max_compute_units;
  std::uint32_t max_num_sub_groups;
  std::uint32_t global_mem_cache_line_size;
  std::uint64_t global_mem_cache_size;
  std::uint64_t global_mem_size;
  std::uint64_t max_mem_alloc_size;
  std::uint64_t local_mem_size;
  std::size_t max_work_group_size;
  std::size_t max_work_item_axes[3];  ///< Fastest first.
  std::size_t max_work_group_axes[3];
  std::size_t max_work_group_range_size;
  std::vector<std::size_t> sub_group_sizes;
  std::vector<aspect> aspects;
  std::uint32_t execution_location_depth;
  std::string backend_version;
  std::uint32_t max_clock_frequency;  ///< In MHz. Zero if the system does not tell.
  std::uint32_t vector_bytes;         ///< Zero if a work-item has only scalar registers.
  std::size_t max_parameter_size;
  std::size_t profiling_timer_resolution;
  bool error_correction_support;
  bool host_unified_memory;
  std::uint32_t architecture;  ///< As cohort/target/common/architecture.hpp numbers it.
  // Each of these is known only with its ext_intel aspect.
  std::array<unsigned char, 16> uuid;
  std::string pci_address;
  std::uint32_t device_id;
  std::uint32_t memory_clock_rate;  ///< In MHz.
  std::uint32_t memory_bus_width;   ///< In bits.
  std::uint64_t max_mem_bandwidth;  ///< In bytes a second.
  // What it lacks of IEEE 754 and of the memory model.
  std::vector<info::fp_config> half_lacks, single_lacks, double_lacks;
  bool lacks_system_scope;
  // Only an OpenCL device has these.
  std::string profile;
  std::vector<std::string> extensions;
  bool preferred_interop_user_sync;
};

/// A sub-buffer that a device uses must start at a multiple of this.
inline constexpr std::uint32_t sub_buffer_alignment = 128;

/// What is so of every Cohort device.
template <class T, auto... Values>
struct common_fact {
  using return_type = T;
  static T read(const device_facts&) { return T{Values...}; }
};

using all_orders = common_fact<std::vector<memory_order>, memory_order::relaxed, memory_order::acquire,
                               memory_order::release, memory_order::acq_rel, memory_order::seq_cst>;

struct all_scopes {
  using return_type = std::vector<memory_scope>;
  static return_type read(const device_facts& facts) {
    using enum memory_scope;
    return facts.lacks_system_scope ? return_type{work_item, sub_group, work_group, device}
                                    : return_type{work_item, sub_group, work_group, device, system};
  }
};

template <std::vector<info::fp_config> device_facts::* Lacks, auto... More>
struct ieee_arithmetic {
  using return_type = std::vector<info::fp_config>;
  static return_type read(const device_facts& facts) {
    using enum info::fp_config;
    return_type has{denorm, inf_nan, round_to_nearest, round_to_zero, round_to_inf, fma, More...};
    for (const info::fp_config each : facts.*Lacks) std::erase(has, each);
    return has;
  }
};

template <class T>
struct vector_width {
  using return_type = std::uint32_t;
  static return_type read(const device_facts& facts) {
    return facts.vector_bytes == 0 ? 1 : facts.vector_bytes / std::uint32_t{sizeof(T)};
  }
};

template <class T, T device_facts::* Field>
struct device_fact {
  using return_type = T;
  static T read(const device_facts& facts) { return facts.*Field; }
};

template <int Dimensions, std::size_t (device_facts::*Axes)[3]>
struct device_extent {
  using return_type = range<Dimensions>;
  static return_type read(const device_facts& facts) { return from_axes<return_type>(facts.*Axes); }
};

}  // namespace detail

#define COHORT_FACT(field)                                                              \
  struct field : sycl::detail::device_fact<decltype(sycl::detail::device_facts::field), \
                                           &sycl::detail::device_facts::field> {}

namespace info::device {

COHORT_FACT(aspects);
COHORT_FACT(device_type);
COHORT_FACT(driver_version);
COHORT_FACT(global_mem_cache_line_size);
COHORT_FACT(global_mem_cache_size);
COHORT_FACT(global_mem_size);
COHORT_FACT(local_mem_size);
COHORT_FACT(local_mem_type);
COHORT_FACT(max_compute_units);
COHORT_FACT(max_mem_alloc_size);
COHORT_FACT(max_num_sub_groups);
COHORT_FACT(max_work_group_size);
COHORT_FACT(name);
COHORT_FACT(sub_group_sizes);
COHORT_FACT(vendor);
COHORT_FACT(vendor_id);
COHORT_FACT(version);
COHORT_FACT(backend_version);
COHORT_FACT(error_correction_support);
COHORT_FACT(host_unified_memory);
COHORT_FACT(max_clock_frequency);
COHORT_FACT(max_parameter_size);
COHORT_FACT(profiling_timer_resolution);

#define COHORT_VECTOR_WIDTHS(name, type)                             \
  struct native_vector_width_##name : detail::vector_width<type> {}; \
  struct preferred_vector_width_##name : detail::vector_width<type> {}
COHORT_VECTOR_WIDTHS(char, char);
COHORT_VECTOR_WIDTHS(short, short);
COHORT_VECTOR_WIDTHS(int, int);
COHORT_VECTOR_WIDTHS(long, long);
COHORT_VECTOR_WIDTHS(long_long, long long);
COHORT_VECTOR_WIDTHS(half, float);  // Which it is computed in.
COHORT_VECTOR_WIDTHS(float, float);
COHORT_VECTOR_WIDTHS(double, double);
#undef COHORT_VECTOR_WIDTHS

struct atomic_fence_order_capabilities : detail::all_orders {};
struct atomic_fence_scope_capabilities : detail::all_scopes {};
struct atomic_memory_order_capabilities : detail::all_orders {};
struct atomic_memory_scope_capabilities : detail::all_scopes {};
struct half_fp_config : detail::ieee_arithmetic<&detail::device_facts::half_lacks> {};
struct single_fp_config
    : detail::ieee_arithmetic<&detail::device_facts::single_lacks, fp_config::correctly_rounded_divide_sqrt> {
};
struct double_fp_config : detail::ieee_arithmetic<&detail::device_facts::double_lacks> {};

struct address_bits : detail::common_fact<std::uint32_t, 8 * sizeof(void*)> {};
struct execution_capabilities
    : detail::common_fact<std::vector<execution_capability>, execution_capability::exec_kernel> {};
struct global_mem_cache_type
    : detail::common_fact<info::global_mem_cache_type, info::global_mem_cache_type::read_write> {};
/// SYCL 1.2.1 fixes it for a device that is no sub-device.
struct reference_count : detail::common_fact<std::uint32_t, 1U> {};
struct is_available : detail::common_fact<bool, true> {};
struct is_compiler_available : detail::common_fact<bool, true> {};
struct is_linker_available : detail::common_fact<bool, true> {};
struct is_endian_little : detail::common_fact<bool, std::endian::native == std::endian::little> {};
struct max_work_item_dimensions : detail::common_fact<std::uint32_t, 3U> {};
struct mem_base_addr_align : detail::common_fact<std::uint32_t, 8 * detail::sub_buffer_alignment> {};
struct queue_profiling : detail::common_fact<bool, true> {};

struct extensions : detail::device_fact<std::vector<std::string>, &detail::device_facts::extensions> {};

// What no Cohort device has: images, an online compiler, built-in kernels, sub-devices.
struct image_support : detail::common_fact<bool> {};
struct image2d_max_height : detail::common_fact<std::size_t> {};
struct image2d_max_width : detail::common_fact<std::size_t> {};
struct image3d_max_depth : detail::common_fact<std::size_t> {};
struct image3d_max_height : detail::common_fact<std::size_t> {};
struct image3d_max_width : detail::common_fact<std::size_t> {};
struct image_max_buffer_size : detail::common_fact<std::size_t> {};
struct max_read_image_args : detail::common_fact<std::uint32_t> {};
struct max_write_image_args : detail::common_fact<std::uint32_t> {};
struct max_samplers : detail::common_fact<std::uint32_t> {};
struct built_in_kernel_ids : detail::common_fact<std::vector<kernel_id>> {};
struct built_in_kernels : detail::common_fact<std::vector<std::string>> {};
struct partition_affinity_domains : detail::common_fact<std::vector<partition_affinity_domain>> {};
struct partition_max_sub_devices : detail::common_fact<std::uint32_t> {};
struct partition_properties : detail::common_fact<std::vector<partition_property>> {};
struct partition_type_affinity_domain : detail::common_fact<partition_affinity_domain> {};
struct partition_type_property : detail::common_fact<partition_property> {};

/// Constant buffers are in global memory, and each is a parameter of at most 128 bytes.
struct max_constant_buffer_size : max_mem_alloc_size {};
struct max_constant_args {
  using return_type = std::uint32_t;
  static return_type read(const detail::device_facts& facts) {
    return static_cast<return_type>(facts.max_parameter_size / 128);
  }
};

struct printf_buffer_size {
  using return_type = std::size_t;
};

// These throw errc::invalid: no device is a sub-device, and the other two are only for OpenCL's.
struct parent_device {
  using return_type = sycl::device;
};
struct preferred_interop_user_sync {
  using return_type = bool;
};
struct profile {
  using return_type = std::string;
};

template <int Dimensions = 3>
struct max_work_item_sizes : detail::device_extent<Dimensions, &detail::device_facts::max_work_item_axes> {};

struct platform {
  using return_type = sycl::platform;
};

}  // namespace info::device

namespace khr::info::device {

COHORT_FACT(max_work_group_range_size);

template <int Dimensions = 3>
struct max_work_group_range
    : sycl::detail::device_extent<Dimensions, &sycl::detail::device_facts::max_work_group_axes> {};

/// How many of the four levels the hardware has more than one of.
COHORT_FACT(execution_location_depth);

/// Every id that a kernel can read at this level is below it.
template <execution_locations Level>
struct execution_location_range {
  using return_type = std::uint32_t;
};

}  // namespace khr::info::device

#undef COHORT_FACT

}  // namespace sycl
