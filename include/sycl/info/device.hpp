// What can be asked of a device. Each descriptor names the field of `device_facts` that answers it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <cohort/location.hpp>
#include <sycl/aspect.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/range.hpp>

namespace sycl {

class platform;

namespace info {
enum class device_type : unsigned { cpu, gpu, accelerator, custom, automatic, host, all };
enum class local_mem_type : int { none, local, global };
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

template <int Dimensions = 3>
struct max_work_item_sizes : detail::device_extent<Dimensions, &detail::device_facts::max_work_item_axes> {};

struct max_work_item_dimensions {
  using return_type = std::uint32_t;
  static return_type read(const detail::device_facts&) { return 3; }
};

struct platform {
  using return_type = sycl::platform;
};

}  // namespace info::device

#define SYCL_KHR_MAX_WORK_GROUP_QUERIES 1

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
