#include "runtime/launch_check.hpp"

#include <algorithm>

#include "runtime/kernel_text.hpp"
#include "support/text.hpp"

namespace cohort::runtime {
namespace {

using sycl::errc;
using sycl::detail::kernel_launch;
using sycl::detail::launch_kind;

/// SIZE_MAX if it overflows.
std::size_t volume(const std::size_t (&axes)[3]) {
  if (axes[0] == 0 || axes[1] == 0 || axes[2] == 0) return 0;
  std::size_t product = 0;
  if (__builtin_mul_overflow(axes[0], axes[1], &product)) return SIZE_MAX;
  return __builtin_mul_overflow(product, axes[2], &product) ? SIZE_MAX : product;
}

template <class... Parts>
[[noreturn]] void reject(errc code, const kernel_record& kernel, const Parts&... parts) {
  throw error(code, "kernel ", kernel_name(kernel), ": ", parts...);
}

void check_captures(const device& target, const kernel_record& kernel) {
  if (kernel.entry_bytes <= target.facts.max_parameter_size) return;
  reject(errc::kernel_argument, kernel, "its captures take ", kernel.entry_bytes, " bytes, but ",
         target.facts.name, " with its driver (", target.facts.driver_version, ") allows ",
         target.facts.max_parameter_size, ". Put large data in USM or a buffer, and capture its address");
}

void check_local_memory(const device& target, const kernel_launch& launch, std::size_t used_by_kernel) {
  if (used_by_kernel > target.facts.local_mem_size) {
    reject(errc::memory_allocation, *launch.kernel, "its work_group_static and group_local_memory take ",
           used_by_kernel, " bytes, but ", target.facts.name, " has ", target.facts.local_mem_size,
           " for a work-group. Make them smaller");
  }
  if (launch.local_memory_bytes == 0) return;
  if (!has_work_groups(launch.kind)) {
    reject(errc::kernel_argument, *launch.kernel,
           "a local_accessor, or scratch memory, needs work-groups. Launch with an nd_range");
  }
  const std::size_t limit = target.facts.local_mem_size - used_by_kernel;
  if (launch.local_memory_bytes <= limit) return;
  reject(errc::memory_allocation, *launch.kernel, "its local accessors take ", launch.local_memory_bytes,
         " bytes, but ", target.facts.name, " has ", limit, " for a work-group",
         used_by_kernel == 0
             ? ""
             : text(" after the ", used_by_kernel, " that it declares or its collectives use"),
         ". Make them smaller");
}

void check_work_group(const device& target, const kernel_launch& launch, std::size_t limit) {
  const auto shape = [&] { return shape_text(launch.local, launch.dimensions); };
  const std::size_t size = volume(launch.local);
  if (size == 0)
    reject(errc::nd_range, *launch.kernel, "the work-group size ", shape(), " is empty. Use at least 1");
  const auto& required = launch.kernel->demands.work_group_size;
  if (required[0] != 0 && !std::ranges::equal(required, launch.local)) {
    reject(errc::nd_range, *launch.kernel, "it requires work-groups of ",
           shape_text(required, launch.dimensions), " but was launched with ", shape(),
           ". Make the two agree");
  }
  if (size > limit) {
    reject(errc::nd_range, *launch.kernel, "a work-group of ", shape(), " is too large: ", target.facts.name,
           " allows ", limit, " work-items",
           limit < target.facts.max_work_group_size ? " with this kernel's registers" : "",
           ". Use a smaller work-group");
  }
  for (std::uint32_t axis = 0; axis < launch.dimensions; ++axis) {
    if (launch.local[axis] <= target.facts.max_work_item_axes[axis]) continue;
    reject(errc::nd_range, *launch.kernel, "a work-group of ", shape(), " is too large: ", target.facts.name,
           " allows ", target.facts.max_work_item_axes[axis], " in dimension ", launch.dimensions - 1 - axis,
           ". Put the long side in the last dimension");
  }
}

void divide_nd_range(const kernel_launch& launch, launch_plan& plan) {
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    plan.groups[axis] = launch.global[axis] / launch.local[axis];
    if (launch.global[axis] % launch.local[axis] == 0) continue;
    reject(errc::nd_range, *launch.kernel, "the work-group size ",
           shape_text(launch.local, launch.dimensions), " does not divide the range ",
           shape_text(launch.global, launch.dimensions), ". Round ", launch.global[axis], " up to ",
           (plan.groups[axis] + 1) * launch.local[axis], " and test the id in the kernel");
  }
}

void fill_device(device& target, const kernel_launch& launch, launch_plan& plan) {
  const std::size_t covering = (launch.global[0] - 1) / launch.local[0] + 1;
  const std::size_t resident =
      target.resident_groups(*launch.kernel, launch.local[0], launch.local_memory_bytes);
  plan.groups[0] = std::clamp<std::size_t>(resident, 1, covering);
  plan.groups[1] = plan.groups[2] = 1;
  plan.work_items = plan.groups[0] * launch.local[0];
}

void divide_into_shares(device& target, const kernel_launch& launch, launch_plan& plan) {
  const auto [items, most] = target.share_limits_of(*launch.kernel);
  plan.local[0] = items;
  plan.groups[0] = std::min(most, (plan.work_items - 1) / items + 1);
  plan.local[1] = plan.local[2] = plan.groups[1] = plan.groups[2] = 1;
  plan.work_items = plan.groups[0] * items;
}

void divide_hierarchically(const device& target, const kernel_launch& launch, launch_plan& plan) {
  if (plan.work_items > PTRDIFF_MAX / plan.group_size()) {
    reject(errc::nd_range, *launch.kernel, shape_text(launch.global, launch.dimensions), " work-groups of ",
           plan.group_size(), " have more work-items than the limit, ", PTRDIFF_MAX,
           ". Look for a negative size");
  }
  std::ranges::copy(launch.global, plan.groups);
  target.map_hierarchical_groups(plan);
  plan.work_items = plan.group_count() * plan.group_size();
}

void check_cluster_shape(const device& target, const kernel_launch& launch) {
  if (!target.has_clusters()) {
    reject(errc::feature_not_supported, *launch.kernel, "it is launched with a cluster_size, but ",
           target.facts.name, " has no clusters. Ask the device for its max_cluster_group_size first");
  }
  if (launch.kind != launch_kind::nd_range || launch.cluster_dimensions != launch.dimensions) {
    reject(errc::nd_range, *launch.kernel, "its cluster_size has ", launch.cluster_dimensions,
           " dimensions. Launch it with an nd_range of as many");
  }
  if (volume(launch.cluster) == 0) {
    reject(errc::nd_range, *launch.kernel, "the cluster size ", shape_text(launch.cluster, launch.dimensions),
           " is empty. Use at least 1");
  }
}

void form_clusters(device& target, const kernel_launch& launch, launch_plan& plan) {
  const auto shape = [&] { return shape_text(launch.cluster, launch.dimensions); };
  const std::size_t limit =
      target.largest_cluster_of(*launch.kernel, plan.group_size(), launch.local_memory_bytes);
  if (limit == 0) {
    reject(errc::kernel_not_supported, *launch.kernel, "its code for ", target.facts.name,
           " was built for a GPU that has no clusters. Build it for this one, as --gpu=native does");
  }
  if (volume(launch.cluster) > limit) {
    reject(errc::nd_range, *launch.kernel, "a cluster of ", shape(), " is too large: ", target.facts.name,
           " allows ", limit, " of these work-groups. Use a smaller one, as max_cluster_group_size tells");
  }
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    if (plan.groups[axis] % launch.cluster[axis] == 0) continue;
    reject(errc::nd_range, *launch.kernel, "the cluster size ", shape(), " does not divide the ",
           shape_text(plan.groups, launch.dimensions), " work-groups. Round ", plan.groups[axis], " up to ",
           (plan.groups[axis] / launch.cluster[axis] + 1) * launch.cluster[axis],
           " and test the id in the kernel");
  }
  std::ranges::copy(launch.cluster, plan.cluster);
}

void check_group_count(device& target, const kernel_launch& launch, const launch_plan& plan) {
  if (launch.kernel->demands.root_sync) {
    const std::size_t limit =
        plan.cluster_size() > 1
            ? target.resident_groups_in_clusters(*launch.kernel, plan, launch.local_memory_bytes)
            : target.resident_groups(*launch.kernel, plan.group_size(), launch.local_memory_bytes);
    if (volume(plan.groups) > limit) {
      reject(errc::nd_range, *launch.kernel, volume(plan.groups),
             " work-groups are too many for use_root_sync: ", target.facts.name, " keeps at most ", limit,
             " of this size resident. Ask the kernel for ",
             "max_num_work_groups, or use cohort::launch_resident");
    }
  }
  if (launch.kind == launch_kind::range) return;  // Its work-groups are the device's own choice.
  for (std::uint32_t axis = 0; axis < launch.dimensions; ++axis) {
    if (plan.groups[axis] <= target.facts.max_work_group_axes[axis]) continue;
    reject(errc::nd_range, *launch.kernel, plan.groups[axis], " work-groups in dimension ",
           launch.dimensions - 1 - axis, " are too many: ", target.facts.name, " allows ",
           target.facts.max_work_group_axes[axis], ". Use larger work-groups, or loop in the kernel");
  }
}

sycl::detail::kernel_limits limits_within(const device& target, const kernel_record& kernel,
                                          const kernel_resources& resources) {
  const sycl::detail::kernel_demands& demands = kernel.demands;
  const std::uint32_t lanes = target.required_sub_group_size(kernel);
  if (lanes != 0 && !target.runs_sub_groups_of(lanes)) {
    reject(errc::kernel_not_supported, kernel, "it requires sub-groups of ", lanes, ", but ",
           target.facts.name, " has only: ", comma_list(target.facts.sub_group_sizes),
           ". Require one of those, or none");
  }
  if (demands.aspects != 0) {
    std::uint64_t missing = demands.aspects;
    for (const sycl::aspect has : target.facts.aspects)
      missing &= ~(std::uint64_t{1} << static_cast<unsigned>(has));
    if (missing != 0) {
      reject(errc::kernel_not_supported, kernel, "its device_has names an aspect that ", target.facts.name,
             " lacks, ", aspect_name(sycl::aspect{target::lowest_bit(missing)}),
             ". Choose the device with aspect_selector");
    }
  }
  if (volume(demands.work_group_size) > resources.max_work_group_size) {
    reject(errc::kernel_not_supported, kernel, "it requires work-groups of ", volume(demands.work_group_size),
           ", but ", target.facts.name, " allows ", resources.max_work_group_size,
           ". Require a smaller size");
  }
  return {resources.max_work_group_size, lanes != 0 ? lanes : target.default_sub_group_size};
}

}  // namespace

sycl::detail::kernel_limits require_support(device& target, kernel_record& kernel) {
  return limits_within(target, kernel, target.resources_of(kernel));
}

launch_plan plan_launch(device& target, const kernel_launch& launch) {
  if (launch.cluster_dimensions != 0) check_cluster_shape(target, launch);
  // Before the next, since the driver would not even load such a kernel.
  check_captures(target, *launch.kernel);
  const kernel_resources resources = target.resources_of(*launch.kernel);
  launch_plan plan{};
  plan.sub_group_size = limits_within(target, *launch.kernel, resources).sub_group_size;
  plan.work_items = volume(launch.global);
  plan.info.dimensions = launch.dimensions;
  plan.info.scratch_offset = launch.scratch_offset;
  std::ranges::copy(launch.offset, plan.info.offset);
  check_local_memory(target, launch, resources.local_memory_bytes);
  if (plan.work_items == 0) return plan;
  if (plan.work_items > PTRDIFF_MAX && launch.kind != launch_kind::resident) {
    reject(errc::nd_range, *launch.kernel, "the range ", shape_text(launch.global, launch.dimensions),
           " has more work-items than the limit, ", PTRDIFF_MAX, ". Look for a negative size");
  }

  if (launch.kind == launch_kind::range || launch.kind == launch_kind::shares) {
    std::ranges::copy(launch.global, plan.info.extent);
  } else {
    check_work_group(target, launch, resources.max_work_group_size);
    std::ranges::copy(launch.local, plan.local);
  }
  switch (launch.kind) {
    case launch_kind::range: target.divide_range(plan, resources.max_work_group_size); break;
    case launch_kind::single_task:
    case launch_kind::nd_range: divide_nd_range(launch, plan); break;
    case launch_kind::resident: fill_device(target, launch, plan); break;
    case launch_kind::shares: divide_into_shares(target, launch, plan); break;
    case launch_kind::hierarchical: divide_hierarchically(target, launch, plan); break;
  }
  if (volume(launch.cluster) > 1) form_clusters(target, launch, plan);
  check_group_count(target, launch, plan);
  return plan;
}

}  // namespace cohort::runtime
