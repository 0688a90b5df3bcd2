#include "backends/cpu/device/cpu_device.hpp"

#include <algorithm>
#include <bit>
#include <cohort/target/location.hpp>
#include <cstdlib>
#include <cstring>

#include "backends/cpu/check/memory/checker.hpp"
#include "backends/cpu/check/memory/definedness.hpp"
#include "backends/cpu/check/memory/heap.hpp"
#include "backends/cpu/check/memory/host_accesses.hpp"
#include "backends/cpu/check/suppressions.hpp"
#include "backends/cpu/device/cpu_executor.hpp"
#include "backends/cpu/device/hardware_facts.hpp"
#include "backends/cpu/device/residency.hpp"
#include "backends/cpu/device/topology.hpp"
#include "backends/cpu/launch/kernel_run.hpp"
#include "runtime/settings.hpp"
#include "support/text.hpp"

namespace cohort::cpu {
namespace {

/// The limits that differ between the CPU and the GPUs that it can pose as.
struct device_profile {
  const char* selector;
  sycl::backend backend;
  const char* gpu_vendor;     ///< Null for the CPU as itself.
  const char* vendor_string;  ///< As DPC++ gives it, since programs choose devices by it.
  std::uint32_t vendor_id;
  std::vector<std::size_t> sub_group_sizes;
  std::uint32_t default_sub_group_size;
  std::size_t local_memory_kib;
  std::size_t max_slowest_work_items;
  std::size_t max_groups_along_axis;
};

std::vector<device_profile> simulated_gpus() {
  return {{"sim:nvidia",
           sycl::backend::ext_oneapi_cuda,
           "NVIDIA",
           "NVIDIA Corporation",
           0x10de,
           {32},
           32,
           227,
           64,
           INT32_MAX},
          {"sim:amd",
           sycl::backend::ext_oneapi_hip,
           "AMD",
           "AMD Corporation",
           0x1002,
           {64},
           64,
           64,
           1024,
           INT32_MAX},
          {"sim:intel",
           sycl::backend::ext_oneapi_level_zero,
           "Intel",
           "Intel(R) Corporation",
           0x8086,
           {16, 32},
           16,
           128,
           1024,
           UINT32_MAX}};
}

device_profile profile_for(const std::string& selector) {
  for (device_profile& each : simulated_gpus()) {
    if (each.selector == selector) return std::move(each);
  }
  return {
      "cpu",      sycl::backend::ext_cohort_cpu, nullptr, nullptr, 0, {1, 2, 4, 8, 16, 32, 64}, 32, 256, 1024,
      PTRDIFF_MAX};
}

class cpu_device : public runtime::device {
 public:
  explicit cpu_device(const runtime::settings& chosen)
      : pool_(chosen.threads.value_or(default_thread_count())) {
    const device_profile limits = profile_for(chosen.device);
    is_host = true;
    selector = limits.selector;
    default_sub_group_size = chosen.sub_group_size.value_or(limits.default_sub_group_size);
    if (std::ranges::find(limits.sub_group_sizes, default_sub_group_size) == limits.sub_group_sizes.end()) {
      throw support::error(
          sycl::errc::invalid, "COHORT_SUB_GROUP_SIZE=", default_sub_group_size, " is not valid: ", selector,
          " has only ", support::comma_list(limits.sub_group_sizes), ". Unset it, or use COHORT_DEVICE=cpu");
    }
    describe_identity(limits);
    describe_limits(limits);
  }

  void* allocate(sycl::usm::alloc, std::size_t bytes) override {
    void* memory = nullptr;
    if (bytes > facts.max_mem_alloc_size || posix_memalign(&memory, allocation_alignment, bytes) != 0)
      return nullptr;
    return memory;
  }
  void release(sycl::usm::alloc, void* address) override { std::free(address); }
  void copy_now(void* destination, const void* source, std::size_t bytes) override {
    std::memcpy(destination, source, bytes);
  }
  void zero_now(void* destination, std::size_t bytes) override { std::memset(destination, 0, bytes); }

  std::uint64_t free_memory() override { return std::min(available_memory(), facts.global_mem_size); }

  bool runs_sub_groups_of(std::size_t size) const override {
    return std::ranges::find(sub_group_sizes_, size) != sub_group_sizes_.end();
  }

  std::size_t resident_groups(runtime::kernel_record& kernel, std::size_t group_size,
                              std::size_t local_bytes) override {
    return most_resident_groups(kernel, group_size, local_bytes, default_sub_group_size, kernel_threads());
  }

  std::size_t largest_cluster() override { return target::max_cluster_size; }
  std::size_t largest_cluster_of(runtime::kernel_record& kernel, std::size_t group_size,
                                 std::size_t local_bytes) override {
    return std::min(largest_cluster(), resident_groups(kernel, group_size, local_bytes));
  }
  std::size_t resident_groups_in_clusters(runtime::kernel_record& kernel, const runtime::launch_plan& plan,
                                          std::size_t local_bytes) override {
    return resident_groups(kernel, plan.group_size(), local_bytes) / plan.cluster_size() *
           plan.cluster_size();
  }

  /// Runs of linear ids: whole sub-groups, and enough runs to keep every worker busy.
  void divide_range(runtime::launch_plan& plan, std::size_t max_group_size) const override {
    const std::size_t even_share = std::bit_floor(plan.work_items / (std::size_t{8} * kernel_threads()));
    plan.local[0] = std::clamp<std::size_t>(even_share, plan.sub_group_size, max_group_size);
    plan.groups[0] = (plan.work_items - 1) / plan.local[0] + 1;
    plan.local[1] = plan.local[2] = plan.groups[1] = plan.groups[2] = 1;
  }

  /// The number of shares does not depend on the threads, so neither does the order of a sum.
  runtime::share_limits share_limits_of(runtime::kernel_record&) override { return {1, 1024}; }

  /// One work-item does all the work of a group.
  void map_hierarchical_groups(runtime::launch_plan& plan) const override {
    std::ranges::copy(plan.local, plan.info.extent);
    std::ranges::fill(plan.local, 1);
  }

  std::unique_ptr<runtime::executor> make_executor(runtime::queue_options,
                                                   const std::shared_ptr<runtime::error_log>&) override {
    return std::make_unique<cpu_executor>(pool_);
  }

  std::uint32_t location_range(sycl::khr::execution_locations level) override {
    // A worker holds at most its share of the resident work-items, and each may be a sub-group of its own.
    const std::size_t slots = resident_memory_budget / resident_item_bytes / kernel_threads() +
                              std::size_t{target::max_cluster_size} * target::max_work_group_size;
    const std::size_t cores = runtime::the_settings().seed ? seeded_core_bound : target::processor_range();
    const std::size_t ranges[] = {target::sub_device_range(), cores, slots, sub_group_sizes_.back()};
    return static_cast<std::uint32_t>(ranges[static_cast<int>(level)]);
  }

  runtime::clock_reading read_clock() override {
    // The smallest step that the clock is seen to take, which the cost of reading it bounds.
    std::uint64_t step = UINT64_MAX;
    for (int steps = 0; steps < 16;) {
      const std::uint64_t before = target::device_clock();
      if (const std::uint64_t after = target::device_clock(); after != before) {
        step = std::min(step, after - before);
        ++steps;
      }
    }
    return {step, 0};
  }

  /// A kernel's printf is the C library's.
  std::size_t printf_buffer_bytes() override { return SIZE_MAX; }

  /// The compute units are threads, of which there may be more than cores.
  std::uint32_t core_count() const override {
    return std::min(facts.max_compute_units, static_cast<std::uint32_t>(the_topology().processors.size()));
  }

  std::vector<std::pair<std::string, std::string>> further_limits() const override {
    return {{"root-group budget", text(resident_memory_budget >> 20, " MiB, at ", resident_item_bytes >> 10,
                                       " KiB a work-item plus local memory")}};
  }

  std::vector<std::string> topology() const override { return describe_processors(); }

 private:
  std::uint32_t kernel_threads() const { return runtime::the_settings().seed ? 1 : pool_.size(); }

  void describe_identity(const device_profile& limits) {
    using enum sycl::aspect;
    const cpu::topology& machine = the_topology();
    const bool is_posing = limits.gpu_vendor != nullptr;
    facts.device_type = is_posing ? sycl::info::device_type::gpu : sycl::info::device_type::cpu;
    facts.name = is_posing ? text("Simulated ", limits.gpu_vendor, " GPU on ", machine.model) : machine.model;
    facts.vendor = is_posing ? limits.vendor_string : machine.vendor;
    facts.vendor_id = limits.vendor_id;
    if (facts.vendor == "GenuineIntel") facts.vendor_id = 0x8086;
    if (facts.vendor == "AuthenticAMD") facts.vendor_id = 0x1022;
    facts.version = facts.driver_version = facts.backend_version = COHORT_VERSION;
    facts.host_unified_memory = !is_posing;
    describe_hardware(facts);
    if (is_posing) facts.vector_bytes = 0;
    facts.aspects = runtime::common_aspects();
    facts.aspects.insert(facts.aspects.end(),
                         {is_posing ? gpu : cpu, host_debuggable, usm_atomic_host_allocations,
                          usm_atomic_shared_allocations, ext_intel_free_memory});
    facts.aspects.push_back(is_posing ? emulated : usm_system_allocations);
    if (!is_posing || limits.backend == sycl::backend::ext_oneapi_cuda) declare_clusters();
  }

  void describe_limits(const device_profile& limits) {
    const cpu::topology& machine = the_topology();
    facts.max_compute_units = pool_.size();
    facts.global_mem_size = facts.max_mem_alloc_size = machine.memory_bytes;
    facts.global_mem_cache_size = machine.last_cache_bytes;
    facts.global_mem_cache_line_size = machine.cache_line_bytes;
    facts.local_mem_type = sycl::info::local_mem_type::global;
    facts.local_mem_size = limits.local_memory_kib * 1024;
    facts.sub_group_sizes = sub_group_sizes_ = limits.sub_group_sizes;
    if (limits.gpu_vendor == nullptr) {
      // Libraries take the largest for the size that a kernel gets unasked, and 1 for a device with no lanes.
      const std::size_t least = std::min<std::size_t>(4, default_sub_group_size);
      std::erase_if(facts.sub_group_sizes,
                    [&](std::size_t size) { return size < least || size > default_sub_group_size; });
    }
    facts.max_work_group_size = facts.max_work_item_axes[0] = facts.max_work_item_axes[1] =
        target::max_work_group_size;
    facts.max_work_item_axes[2] = limits.max_slowest_work_items;
    facts.max_num_sub_groups =
        static_cast<std::uint32_t>(target::max_work_group_size / limits.sub_group_sizes.front());
    std::ranges::fill(facts.max_work_group_axes, limits.max_groups_along_axis);
    facts.max_work_group_range_size = PTRDIFF_MAX;
    facts.max_parameter_size = machine.memory_bytes;  // A kernel's captures are on the heap.
    facts.execution_location_depth = machine.numa_nodes > 1 ? 4 : 3;
  }

  worker_pool pool_;
  std::vector<std::size_t> sub_group_sizes_;  ///< All that a kernel may require.
};

/// Under --check it keeps its memory apart from the host's, as a GPU does.
class checked_device final : public cpu_device {
 public:
  explicit checked_device(const runtime::settings& chosen) : cpu_device(chosen) {
    check::start_memory_checks();
    facts.host_unified_memory = false;
    std::erase(facts.aspects, sycl::aspect::usm_system_allocations);
  }

  void* allocate(sycl::usm::alloc kind, std::size_t bytes) override {
    return bytes > facts.max_mem_alloc_size ? nullptr : check::allocate_block(kind, bytes);
  }
  void release(sycl::usm::alloc, void* address) override { check::release_block(address); }
  void copy_now(void* destination, const void* source, std::size_t bytes) override {
    const check::runtime_work unseen;
    check::copy_definedness(reinterpret_cast<std::uintptr_t>(destination), {source, bytes});
    cpu_device::copy_now(destination, source, bytes);
  }
  void zero_now(void* destination, std::size_t bytes) override {
    const check::runtime_work unseen;
    check::mark_defined({destination, bytes});
    cpu_device::zero_now(destination, bytes);
  }
};

class cpu_backend final : public runtime::backend {
 public:
  cpu_backend()
      : backend({.name = "cpu",
                 .platform_name = "Cohort CPU",
                 .id = profile_for(runtime::the_settings().device).backend,
                 .image_format = nullptr,
                 .device_types = {sycl::info::device_type::cpu},
                 .selector_names = {"opencl", "native_cpu"},  // As in DPC++.
                 .variants = simulated_selectors()}) {}

 private:
  static std::vector<std::string> simulated_selectors() {
    std::vector<std::string> selectors;
    for (const device_profile& each : simulated_gpus()) selectors.emplace_back(each.selector);
    return selectors;
  }

  runtime::device_search find_devices() override {
    const runtime::settings& chosen = runtime::the_settings();
    if (chosen.checks) check::read_suppressions();
    return {{chosen.checks_memory ? new checked_device(chosen) : new cpu_device(chosen)}};
  }
};

}  // namespace

std::unique_ptr<runtime::backend> make_backend() { return std::make_unique<cpu_backend>(); }

}  // namespace cohort::cpu
