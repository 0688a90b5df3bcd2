// Asks a device what it is.
#include <algorithm>
#include <cohort/target/common/architecture.hpp>
#include <cstdio>
#include <iterator>

#include "backends/opencl/opencl_device.hpp"
#include "runtime/settings.hpp"
#include "support/text.hpp"

namespace cohort::opencl {
namespace {

using target::spirv_device;

constexpr std::uint32_t most_lanes = 32;
constexpr std::uint32_t fewest_lanes = 8;

/// From Intel's number for a GPU's design, such as 12.60.7.
spirv_device family_of(std::uint32_t major, std::uint32_t minor) {
  if (major == 12)
    return minor <= 10 ? spirv_device::xe_lp : minor / 10 == 6 ? spirv_device::xe_hpc : spirv_device::xe_hpg;
  return major == 20 ? spirv_device::xe2 : major == 30 ? spirv_device::xe3 : spirv_device::unknown;
}

std::vector<sycl::info::fp_config> lacks_in(cl_device_fp_config has) {
  using enum sycl::info::fp_config;
  std::vector<sycl::info::fp_config> lacks;
  for (const auto& [bit, meaning] : {std::pair{CL_FP_DENORM, denorm},
                                     {CL_FP_INF_NAN, inf_nan},
                                     {CL_FP_ROUND_TO_NEAREST, round_to_nearest},
                                     {CL_FP_ROUND_TO_ZERO, round_to_zero},
                                     {CL_FP_ROUND_TO_INF, round_to_inf},
                                     {CL_FP_FMA, fma},
                                     {CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, correctly_rounded_divide_sqrt}}) {
    if ((has & static_cast<cl_device_fp_config>(bit)) == 0) lacks.push_back(meaning);
  }
  return lacks;
}

}  // namespace

std::vector<std::string> extensions_of(cl_device_id device) {
  std::istringstream words(ask_text(loader.clGetDeviceInfo, device, cl_device_info{CL_DEVICE_EXTENSIONS}));
  return {std::istream_iterator<std::string>(words), {}};
}

opencl_device::opencl_device(opencl_platform& owner, cl_device_id own) : driver(owner), handle(own) {
  const auto info_text = [own](cl_device_info which) { return ask_text(loader.clGetDeviceInfo, own, which); };
  platform = &owner;
  using enum sycl::info::device_type;
  facts.device_type = (info<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0 ? gpu : cpu;
  facts.name = info_text(CL_DEVICE_NAME) + (is_gpu() ? "" : " through OpenCL");
  facts.vendor = info_text(CL_DEVICE_VENDOR);
  facts.vendor_id = info<cl_uint>(CL_DEVICE_VENDOR_ID);
  facts.version = facts.backend_version = info_text(CL_DEVICE_VERSION);
  facts.driver_version = info_text(CL_DRIVER_VERSION);
  facts.profile = info_text(CL_DEVICE_PROFILE);
  facts.extensions = extensions_of(own);
  facts.preferred_interop_user_sync = info<cl_bool>(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC) != 0;
  read_limits();
  read_aspects();
  read_hardware_facts();
}

void opencl_device::read_limits() {
  facts.max_compute_units = info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
  facts.max_clock_frequency = info<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY);
  facts.global_mem_size = info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  facts.max_mem_alloc_size = info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) - allocation_alignment;
  facts.global_mem_cache_size = info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  facts.global_mem_cache_line_size = info<cl_uint>(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE);
  facts.local_mem_type = is_gpu() ? sycl::info::local_mem_type::local : sycl::info::local_mem_type::global;
  facts.local_mem_size = info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE) - local_padding();
  facts.vector_bytes =
      is_gpu() ? 0 : info<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) * cl_uint{sizeof(float)};
  facts.max_parameter_size = facts.max_mem_alloc_size;  // Large captures go through memory.
  facts.profiling_timer_resolution = info<std::size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION);
  facts.error_correction_support = info<cl_bool>(CL_DEVICE_ERROR_CORRECTION_SUPPORT) != 0;

  lane_counts_ =
      ask_list<std::size_t>(loader.clGetDeviceInfo, handle, cl_device_info{CL_DEVICE_SUB_GROUP_SIZES_INTEL});
  std::erase_if(lane_counts_, [](std::size_t each) { return each < fewest_lanes || each > most_lanes; });
  std::ranges::sort(lane_counts_);
  // Programs take the largest that is listed for the one that a kernel gets.
  facts.sub_group_sizes = lane_counts_;
  if (const std::uint32_t chosen = runtime::the_settings().sub_group_size.value_or(0);
      runs_sub_groups_of(chosen))
    std::erase_if(facts.sub_group_sizes, [chosen](std::size_t each) { return each > chosen; });
  default_sub_group_size = static_cast<std::uint32_t>(facts.sub_group_sizes.back());

  // Any work-group may be launched as one row.
  const auto axes = info<std::array<std::size_t, 3>>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
  facts.max_work_group_size = std::min(
      {info<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE), axes[0], std::size_t{target::max_work_group_size}});
  facts.max_num_sub_groups = static_cast<std::uint32_t>(facts.max_work_group_size / lane_counts_.front());
  facts.max_work_group_range_size = PTRDIFF_MAX;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    facts.max_work_item_axes[axis] = std::min(axes[axis], facts.max_work_group_size);
    facts.max_work_group_axes[axis] = target::max_groups_along_axis;
  }
}

void opencl_device::read_aspects() {
  using enum sycl::aspect;
  facts.aspects = runtime::common_aspects();
  const auto set = [this](sycl::aspect which, bool is_so) {
    std::erase(facts.aspects, which);
    if (is_so) facts.aspects.push_back(which);
  };
  const auto extends = [this](const char* name) { return std::ranges::count(facts.extensions, name) != 0; };
  const auto allows = [this](cl_device_info memory, cl_bitfield use) {
    return (info<cl_bitfield>(memory) & use) != 0;
  };
  constexpr cl_bitfield access = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL;
  constexpr cl_bitfield atomics = CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL;
  set(is_gpu() ? gpu : cpu, true);
  set(fp16, extends("cl_khr_fp16"));
  set(fp64, extends("cl_khr_fp64"));
  set(atomic64, extends("cl_khr_int64_base_atomics") && extends("cl_khr_int64_extended_atomics"));
  set(usm_atomic_host_allocations, allows(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, atomics));
  set(usm_atomic_shared_allocations, allows(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, atomics));
  set(usm_system_allocations, allows(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, access));
  set(ext_oneapi_clock_device, !is_gpu());
  // A buffer then stays in the program's own memory.
  facts.host_unified_memory = is_integrated() && has("usm_system_allocations");
  facts.lacks_system_scope =
      !allows(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES);
  facts.half_lacks = lacks_in(info<cl_device_fp_config>(CL_DEVICE_HALF_FP_CONFIG));
  facts.single_lacks = lacks_in(info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG));
  facts.double_lacks = lacks_in(info<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG));

  set(ext_intel_device_info_uuid, extends("cl_khr_device_uuid"));
  set(ext_intel_pci_address, extends("cl_khr_pci_bus_info"));
  set(ext_intel_device_id, is_gpu() && extends("cl_intel_device_attribute_query"));
}

void opencl_device::read_hardware_facts() {
  facts.uuid = info<decltype(facts.uuid)>(CL_DEVICE_UUID_KHR);
  facts.device_id = info<cl_uint>(CL_DEVICE_ID_INTEL);
  const auto place = info<cl_device_pci_bus_info_khr>(CL_DEVICE_PCI_BUS_INFO_KHR);
  char address[40];
  std::snprintf(address, sizeof address, "%04x:%02x:%02x.%x", place.pci_domain, place.pci_bus,
                place.pci_device, place.pci_function);
  facts.pci_address = address;

  facts.execution_location_depth = 3;
  facts.architecture = target::x86_64_family;
  if (!is_gpu()) return;
  const auto design = info<cl_uint>(CL_DEVICE_IP_VERSION_INTEL);
  const std::uint32_t major = design >> 22;
  const std::uint32_t minor = design >> 14 & 0xFF;
  bounds = target::bounds_of(family_of(major, minor));
  if (bounds.cores() != 0) {
    facts.architecture = target::intel_gpu_family + major * 10000 + minor * 100 + (design & 0x3F);
    return;
  }
  facts.architecture = facts.execution_location_depth = 0;
  std::erase(facts.aspects, sycl::aspect::khr_execution_location_core);
  std::erase(facts.aspects, sycl::aspect::khr_execution_location_lane);
}

// As in target/spirv/location.hpp.
std::uint32_t opencl_device::location_range(sycl::khr::execution_locations level) {
  if (facts.execution_location_depth == 0) refuse("execution locations on a GPU of this family");
  const std::array ranges =
      is_gpu() ? std::array{bounds.tiles, bounds.cores(), bounds.hardware_threads, most_lanes}
               : std::array{target::linux_node_bound, target::linux_processor_bound,
                            target::max_work_group_size / fewest_lanes, most_lanes};
  return ranges.at(static_cast<std::size_t>(level));
}

std::vector<std::string> opencl_device::topology() const {
  return {text(facts.max_compute_units, " compute units, through ", facts.version)};
}

}  // namespace cohort::opencl
