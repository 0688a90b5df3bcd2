// The toy's back end: one device, with memory of its own, that runs work-groups one after another.
#include <algorithm>
#include <cstring>
#include <new>

#include "runtime/backend.hpp"
#include "runtime/commands/synchronous_device.hpp"
#include "toy/backend/work_group.hpp"
#include "toy/target/entry.hpp"

namespace {

namespace runtime = cohort::runtime;
namespace target = cohort::target;

class toy_device final : public runtime::synchronous_device {
 public:
  toy_device() {
    facts.name = "Toy";
    facts.device_type = sycl::info::device_type::accelerator;
    using enum sycl::aspect;
    facts.aspects = {accelerator,
                     fp16,
                     fp64,
                     atomic64,
                     queue_profiling,
                     usm_device_allocations,
                     usm_host_allocations,
                     usm_shared_allocations,
                     ext_oneapi_fragment,
                     ext_oneapi_chunk};
    facts.max_compute_units = 1;
    facts.global_mem_size = facts.max_mem_alloc_size = 1U << 30;
    facts.local_mem_type = sycl::info::local_mem_type::global;
    facts.local_mem_size = sizeof local_memory_;
    facts.max_parameter_size = 4096;
    facts.sub_group_sizes = {target::lanes_per_sub_group};
    facts.max_num_sub_groups = target::max_sub_groups;
    facts.max_work_group_size = target::max_work_group_size;
    std::ranges::fill(facts.max_work_item_axes, target::max_work_group_size);
    std::ranges::fill(facts.max_work_group_axes, target::max_groups_along_axis);
    facts.max_work_group_range_size = SIZE_MAX;
  }

  void* allocate(sycl::usm::alloc, std::size_t bytes) override {
    return operator new(bytes, std::align_val_t{allocation_alignment}, std::nothrow);
  }

  void release(sycl::usm::alloc, void* address) override {
    operator delete(address, std::align_val_t{allocation_alignment});
  }

  void copy_now(void* destination, const void* source, std::size_t bytes) override {
    std::memcpy(destination, source, bytes);
  }

 private:
  void run_kernel(const sycl::detail::kernel_launch& launch, const void* entry,
                  const runtime::launch_plan& plan) override {
    // The default of resources_of has refused a kernel that has none.
    const auto& code = *find_code(*launch.kernel, target::toy_image.format);
    for (std::size_t group_id = 0; group_id < plan.group_count(); ++group_id) {
      // The last work-group of a plain range may be short.
      const std::size_t size = std::min(plan.group_size(), plan.work_items - group_id * plan.group_size());
      target::work_group group;
      group.run(static_cast<std::uint32_t>(size), [&](std::uint32_t local_id) {
        const target::work_item item{.launch = &plan.info,
                                     .place = position_of(plan, group_id, local_id),
                                     .local_linear_id = local_id,
                                     .group_linear_id = group_id,
                                     .local_memory = local_memory_,
                                     .group = &group};
        target::this_work_item = &item;
        code.run(entry);
      });
    }
  }

  static target::position position_of(const runtime::launch_plan& plan, std::size_t group_id,
                                      std::uint32_t local_id) {
    target::position place{};
    std::ranges::copy(target::delinearize(group_id, plan.groups).axes, place.group_id);
    std::ranges::copy(plan.groups, place.group_count);
    std::ranges::copy(plan.info.offset, place.offset);
    std::ranges::copy(target::delinearize(local_id, plan.local).axes, place.local_id);
    std::ranges::copy(plan.local, place.local_size);
    return place;
  }

  alignas(target::max_local_alignment) std::byte local_memory_[64 * 1024];
};

class toy_backend final : public runtime::backend {
 public:
  toy_backend()
      : backend({.name = "toy",
                 .platform_name = "Cohort toy",
                 .id = sycl::backend{100},  // Any value that no other back end has.
                 .image_format = target::toy_image.format}) {}

 private:
  runtime::device_search find_devices() override { return {.devices = {&device_}}; }

  toy_device device_;
};

[[gnu::constructor]] void add_toy() {
  target::__cohort_register_image(&target::toy_image);
  runtime::register_backend(std::make_unique<toy_backend>());
}

}  // namespace
