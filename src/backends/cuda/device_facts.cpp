// Finds the GPUs, and asks each what it is.
#include <algorithm>
#include <cohort/target/common/architecture.hpp>
#include <cohort/target/location.hpp>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "backends/cuda/cuda_device.hpp"
#include "backends/cuda/gpus.hpp"
#include "support/text.hpp"

namespace cohort::cuda {
namespace {

/// What only a kernel can see: the bounds of the location ids, and the clock with its smallest step.
constexpr const char* probe_source = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .entry probe(.param .u64 out) {
  .reg .u64 to, last, now, step, least;
  .reg .u32 bound, steps;
  .reg .pred p;
  ld.param.u64 to, [out];
  mov.u32 bound, %nsmid;
  st.u32 [to], bound;
  mov.u32 bound, %nwarpid;
  st.u32 [to + 4], bound;
  mov.u64 least, -1;
  mov.u32 steps, 0;
  mov.u64 last, %globaltimer;
again:
  mov.u64 now, %globaltimer;
  sub.u64 step, now, last;
  setp.eq.u64 p, step, 0;
  @p bra again;
  min.u64 least, least, step;
  mov.u64 last, now;
  add.u32 steps, steps, 1;
  setp.lt.u32 p, steps, 16;
  @p bra again;
  st.u64 [to + 8], least;
  st.u64 [to + 16], now;
}
)";

struct probe_result {
  std::uint32_t core_bound;
  std::uint32_t slot_bound;
  std::uint64_t clock_step;
  std::uint64_t device_time;
  std::uint64_t host_time;
};

probe_result probe(cuda_device& gpu) {
  const char* const doing = "probing the GPU";
  const context_scope scope(gpu.context());
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  check(driver.cuModuleLoadData(&module, probe_source), doing);
  check(driver.cuModuleGetFunction(&function, module, "probe"), doing);
  void* memory = nullptr;
  check(driver.cuMemHostAlloc(&memory, sizeof(probe_result), CU_MEMHOSTALLOC_DEVICEMAP), doing);
  void* arguments[] = {static_cast<void*>(&memory)};
  check(driver.cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr), doing);
  check(driver.cuStreamSynchronize(nullptr), doing);
  probe_result result = *static_cast<const probe_result*>(memory);
  result.host_time = target::device_clock();
  driver.cuMemFreeHost(memory);
  driver.cuModuleUnload(module);
  return result;
}

gpu_search search() {
  if (const std::optional<driver_failure> failure = load_driver()) return {{}, *failure};
  int count = 0;
  if (const CUresult result = driver.cuDeviceGetCount(&count); result != CUDA_SUCCESS)
    return {{}, {text("the NVIDIA driver cannot count its GPUs: ", error_text(result)), true}};
  gpu_search found;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    const auto index = static_cast<std::uint32_t>(ordinal);
    // It stays even if it fails, since its parts have registered themselves.
    auto* const each = new cuda_device;
    try {
      each->describe(ordinal);
      found.gpus.push_back({each, each->architecture(), index});
    } catch (const sycl::exception& failure) {
      found.failures[index] =
          text("cuda:", index, " does not answer: ", failure.what(), ". See what nvidia-smi says");
    }
  }
  if (!found.gpus.empty()) return found;
  found.why_none = {count == 0 ? no_gpu_shown : found.failures.begin()->second, count != 0};
  return found;
}

}  // namespace

const gpu_search& find_gpus() {
  static const gpu_search* const found = new gpu_search(search());
  return *found;
}

void cuda_device::describe(int ordinal) {
  check(driver.cuDeviceGet(&handle_, ordinal), "finding a GPU");
  default_sub_group_size = attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE);
  read_facts();
  read_hardware_facts();
}

std::uint32_t cuda_device::attribute(CUdevice_attribute which) const {
  int value = 0;
  check(driver.cuDeviceGetAttribute(&value, which, handle_), "asking a GPU about itself");
  return static_cast<std::uint32_t>(value);
}

int cuda_device::architecture() const {
  return static_cast<int>(10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                          attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
}

void cuda_device::read_facts() {
  char name[256] = {};
  std::size_t memory = 0;
  check(driver.cuDeviceGetName(name, sizeof name - 1, handle_), "asking a GPU for its name");
  check(driver.cuDeviceTotalMem(&memory, handle_), "asking a GPU for its memory");

  facts.device_type = sycl::info::device_type::gpu;
  facts.name = name;
  facts.vendor = "NVIDIA Corporation";
  facts.vendor_id = 0x10de;
  facts.version = text(architecture() / 10, '.', architecture() % 10);
  facts.driver_version = version_text(driver.version);
  facts.max_compute_units = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  facts.global_mem_size = facts.max_mem_alloc_size = memory;
  facts.global_mem_cache_size = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
  facts.global_mem_cache_line_size = 128;
  facts.local_mem_type = sycl::info::local_mem_type::local;
  facts.local_mem_size = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  facts.sub_group_sizes = {default_sub_group_size};
  facts.max_work_group_size = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  facts.max_num_sub_groups = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK) / default_sub_group_size;
  facts.max_work_group_range_size = PTRDIFF_MAX;
  for (int axis = 0; axis < 3; ++axis) {
    facts.max_work_item_axes[axis] =
        attribute(CUdevice_attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + axis));
    facts.max_work_group_axes[axis] = target::max_groups_along_axis;
  }
  facts.execution_location_depth = 3;
  facts.backend_version = facts.version;
  facts.max_clock_frequency = attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000;
  facts.max_parameter_size = (driver.version >= 12010 ? 32764 : 4096) - sizeof(target::launch_info);
  facts.profiling_timer_resolution = 500;  // What NVIDIA gives for cuEventElapsedTime.
  facts.error_correction_support = attribute(CU_DEVICE_ATTRIBUTE_ECC_ENABLED) != 0;
  // A buffer then stays in the program's own memory.
  const bool reads_pageable_memory = attribute(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS) != 0;
  facts.host_unified_memory = attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0 && reads_pageable_memory;

  using enum sycl::aspect;
  facts.aspects = runtime::common_aspects();
  facts.aspects.push_back(sycl::aspect::gpu);
  if (attribute(CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED) != 0)
    facts.aspects.push_back(usm_atomic_host_allocations);
  if (attribute(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) != 0)
    facts.aspects.push_back(usm_atomic_shared_allocations);
  if (reads_pageable_memory) facts.aspects.push_back(usm_system_allocations);
  if (architecture() >= first_architecture_with_clusters) declare_clusters();
}

void cuda_device::read_hardware_facts() {
  using enum sycl::aspect;
  facts.architecture = target::nvidia_gpu_family + 10 * static_cast<std::uint32_t>(architecture());
  CUuuid uuid{};
  check(driver.cuDeviceGetUuid_v2(&uuid, handle_), "asking a GPU for its UUID");
  std::memcpy(facts.uuid.data(), uuid.bytes, facts.uuid.size());
  char address[32];
  std::snprintf(address, sizeof address, "%04x:%02x:%02x.0", attribute(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID),
                attribute(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID), attribute(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID));
  facts.pci_address = address;
  const std::uint32_t kilohertz = attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE);
  facts.memory_clock_rate = kilohertz / 1000;
  facts.memory_bus_width = attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH);
  // Two transfers in each cycle.
  facts.max_mem_bandwidth = std::uint64_t{kilohertz} * 1000 * 2 * facts.memory_bus_width / 8;
  facts.aspects.insert(facts.aspects.end(), {ext_intel_device_info_uuid, ext_intel_pci_address,
                                             ext_intel_free_memory, ext_intel_memory_clock_rate,
                                             ext_intel_memory_bus_width, ext_intel_max_mem_bandwidth});
  // The driver tells it only since CUDA 12.8, and a container may hide this file.
  if (std::ifstream("/sys/bus/pci/devices/" + facts.pci_address + "/device") >> std::hex >> facts.device_id)
    facts.aspects.push_back(ext_intel_device_id);
}

std::uint32_t cuda_device::location_range(sycl::khr::execution_locations level) {
  // %nsmid may exceed the number of multiprocessors, and the driver does not tell it.
  std::call_once(has_location_ranges_, [this] {
    const probe_result seen = probe(*this);
    location_ranges_ = {1, seen.core_bound, seen.slot_bound, default_sub_group_size};
  });
  return location_ranges_.at(static_cast<std::size_t>(level));
}

std::size_t cuda_device::printf_buffer_bytes() {
  const context_scope scope(context());
  std::size_t bytes = 0;
  check(driver.cuCtxGetLimit(&bytes, CU_LIMIT_PRINTF_FIFO_SIZE), "asking for the size of printf's buffer");
  return bytes;
}

runtime::clock_reading cuda_device::read_clock() {
  const probe_result seen = probe(*this);
  return {seen.clock_step, seen.device_time - seen.host_time};
}

std::vector<std::string> cuda_device::topology() const {
  return {text(facts.max_compute_units, " multiprocessors, each with up to ",
               attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR), " work-items in ",
               attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR), " work-groups"),
          text("architecture sm_", architecture(), ", PCI bus ", attribute(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID))};
}

}  // namespace cohort::cuda
