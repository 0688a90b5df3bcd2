#include "runtime/device.hpp"

#include <algorithm>
#include <bit>

#include "runtime/kernel_text.hpp"
#include "support/text.hpp"

namespace cohort::runtime {

void device::refuse(const char* feature) const {
  throw error(sycl::errc::feature_not_supported, "the back end of ", facts.name, " (", selector,
              ") does not support ", feature, ". Choose another device");
}

void device::fill_now(void* destination, const void* pattern, std::size_t pattern_bytes, std::size_t bytes) {
  constexpr std::size_t usual_piece_bytes = 1 << 20;
  const auto* const first = static_cast<const std::byte*>(pattern);
  std::vector<std::byte> piece;
  while (piece.size() < std::min(bytes, usual_piece_bytes))
    piece.insert(piece.end(), first, first + pattern_bytes);
  for (std::size_t done = 0; done < bytes; done += piece.size())
    copy_now(static_cast<std::byte*>(destination) + done, piece.data(), std::min(piece.size(), bytes - done));
}

void device::zero_now(void* destination, std::size_t bytes) {
  constexpr std::byte zeros[64]{};
  fill_now(destination, zeros, sizeof zeros, bytes);
}

std::uint32_t device::required_sub_group_size(const kernel_record& kernel) const {
  const char* const format = platform->image_format;
  const target::kernel_code* const code = format != nullptr ? target::find_code(kernel, format) : nullptr;
  return code != nullptr && code->sub_group_size >= 0 ? static_cast<std::uint32_t>(code->sub_group_size)
                                                      : kernel.demands.sub_group_size;
}

kernel_resources device::resources_of(kernel_record& kernel) {
  const char* const format = platform->image_format;
  if (format == nullptr ? kernel.run_on_cpu != nullptr : target::find_code(kernel, format) != nullptr)
    return {facts.max_work_group_size, format == nullptr ? kernel.cpu_local_bytes : 0};
  throw error(sycl::errc::kernel_not_supported, "kernel ", kernel_name(kernel), " cannot run on ", facts.name,
              ": it was built without ",
              format == nullptr ? "code for the host" : text("code of the format ", format),
              ". Compile its file for this device too, or choose another");
}

void device::divide_range(launch_plan& plan, std::size_t max_group_size) const {
  plan.local[0] = std::min({max_group_size, facts.max_work_item_axes[0], plan.work_items});
  plan.groups[0] = (plan.work_items - 1) / plan.local[0] + 1;
  plan.local[1] = plan.local[2] = plan.groups[1] = plan.groups[2] = 1;
}

void device::divide_into_tiles(launch_plan& plan, std::size_t max_group_size) const {
  const std::size_t (&extent)[3] = plan.info.extent;
  std::size_t room = std::bit_floor(std::min<std::size_t>(max_group_size, 256));
  for (int axis = 0; axis < 3; ++axis) {
    plan.local[axis] = std::min(std::bit_ceil(std::min(extent[axis], room)), facts.max_work_item_axes[axis]);
    plan.groups[axis] = (extent[axis] - 1) / plan.local[axis] + 1;
    room /= plan.local[axis];
  }
}

std::size_t device::resident_groups(kernel_record&, std::size_t, std::size_t) {
  refuse("work-groups that are all resident, as the root group needs");
}

share_limits device::share_limits_of(kernel_record&) { refuse("reductions over a plain range"); }
void device::map_hierarchical_groups(launch_plan&) const { refuse("hierarchical kernels"); }
std::uint32_t device::location_range(sycl::khr::execution_locations) { refuse("execution locations"); }
clock_reading device::read_clock() { refuse("a clock in kernels, which a timeline needs"); }
std::size_t device::printf_buffer_bytes() { refuse("printf"); }
std::uintptr_t device::native_device() { refuse("native devices"); }
std::uintptr_t device::native_context() { refuse("native contexts"); }

void device::allow_peer_access(device&, bool) { refuse("peer access"); }
std::uint64_t device::free_memory() { refuse("a count of free memory"); }

bool device::runs_sub_groups_of(std::size_t size) const {
  return std::ranges::find(facts.sub_group_sizes, size) != facts.sub_group_sizes.end();
}

const char* aspect_name(sycl::aspect which) {
  switch (which) {
#define __SYCL_ASPECT(name, number) \
  case sycl::aspect::name: return #name;
#include <sycl/info/aspects.def>
#undef __SYCL_ASPECT
  }
  return "which is none of sycl::aspect";
}

std::shared_ptr<device_graph> device::make_graph() { refuse("graphs of its own"); }
std::unique_ptr<device_pool> device::make_pool() { return nullptr; }

bool device::has_clusters() const {
  return std::ranges::count(facts.aspects, sycl::detail::cluster_aspects[0]) != 0;
}

void device::declare_clusters() {
  for (const sycl::aspect each : sycl::detail::cluster_aspects) facts.aspects.push_back(each);
}

std::size_t device::largest_cluster() { refuse("clusters"); }
std::size_t device::largest_cluster_of(kernel_record&, std::size_t, std::size_t) { refuse("clusters"); }
std::size_t device::resident_groups_in_clusters(kernel_record&, const launch_plan&, std::size_t) {
  refuse("clusters");
}

std::vector<sycl::aspect> common_aspects() {
  using enum sycl::aspect;
  return {fp16,
          fp64,
          atomic64,
          online_compiler,
          online_linker,
          queue_profiling,
          usm_device_allocations,
          usm_host_allocations,
          usm_shared_allocations,
          ext_oneapi_async_memory_alloc,
          ext_oneapi_graph,
          ext_oneapi_limited_graph,
          ext_oneapi_ballot_group,
          ext_oneapi_fixed_size_group,
          ext_oneapi_opportunistic_group,
          ext_oneapi_tangle_group,
          ext_oneapi_fragment,
          ext_oneapi_chunk,
          ext_oneapi_tangle,
          ext_oneapi_clock_sub_group,
          ext_oneapi_clock_work_group,
          ext_oneapi_clock_device,
          khr_execution_location_core,
          khr_execution_location_lane};
}

}  // namespace cohort::runtime
