#include "backends/cuda/launches.hpp"

#include <algorithm>

#include "runtime/captures.hpp"

namespace cohort::cuda {
namespace {

using sycl::detail::operation;

/// The most blocks that a grid may have along each axis, on every GPU that Cohort supports.
constexpr std::size_t grid_limit[3] = {INT32_MAX, 65535, 65535};

/// That, in whole clusters.
std::size_t part_size(const runtime::launch_plan& plan, int axis) {
  return plan.cluster[axis] == 1 ? grid_limit[axis]
                                 : grid_limit[axis] / plan.cluster[axis] * plan.cluster[axis];
}

/// Tells the kernel where the grid lies in its launch, and gives that grid's shape.
launch_call call_for_part(runtime::launch_plan& plan, const std::size_t (&first)[3]) {
  const auto narrow = [](std::size_t checked) { return static_cast<unsigned>(checked); };
  target::launch_part& part = plan.info.part;
  part.row_groups = plan.groups[0];
  part.plane_groups = plan.groups[0] * plan.groups[1];
  part.all_groups = plan.group_count();
  part.first_linear_group = first[2] * part.plane_groups + first[1] * part.row_groups + first[0];
  launch_call call{};
  for (int axis = 0; axis < 3; ++axis) {
    call.block[axis] = narrow(plan.local[axis]);
    call.grid[axis] = narrow(std::min(plan.groups[axis] - first[axis], part_size(plan, axis)));
    call.cluster[axis] = narrow(plan.cluster[axis]);
    part.first_group[axis] = narrow(first[axis]);
    part.group_count[axis] = narrow(plan.groups[axis]);
    part.first_index[axis] = first[axis] * plan.local[axis];
    part.indices_left[axis] = plan.info.extent[axis] - part.first_index[axis];
  }
  part.first_id = part.first_index[0] + plan.info.offset[0];
  return call;
}

/// The twin spends registers and instructions on starting its loads early. A launch of many waves has enough
/// work-items to hide their latency, and would only pay.
bool can_afford_twin(const cuda_device& gpu, const loaded_kernel& kernel, const runtime::launch_plan& plan) {
  constexpr std::size_t items_in_many_waves = 16 * 2048;
  const auto footprint = [](const loaded_function& each) { return (each.registers + 7) / 8; };
  return plan.group_size() <= kernel.disjoint.resources.max_work_group_size &&
         (footprint(kernel.disjoint) <= footprint(kernel.general) ||
          plan.group_count() * plan.group_size() < items_in_many_waves * gpu.facts.max_compute_units);
}

void start(cuda_device& gpu, const loaded_function& general, const launch_call& call,
           const launch_site& site) {
  if (!site.is_captured)
    gpu.launcher.launch(general, call, site.follows_wait,
                        site.of_graph != nullptr ? site.of_graph->launches : 1);
  CUfunction chosen = site.of_graph != nullptr ? specialiser::choose_for_graph(general, call, *site.of_graph)
                                               : general.handle;
  if (site.is_captured) call.start(chosen);
}

/// Work-groups wait for each other only under use_root_sync, where they are few. So a launch that is too
/// large for one grid can run as several, one after another.
void launch(cuda_device& gpu, const operation& work, runtime::launch_plan& plan, const launch_site& site) {
  const loaded_kernel& kernel = gpu.load(*work.launch.kernel);
  void* captures = work.payload.get();
  std::vector<std::byte> moved;
  if (const target::capture_move* const moves = kernel.code->captures) {
    moved = runtime::rearranged(captures, moves);
    captures = moved.data();
  }
  // Other code may take more registers, and then not fit where this was found to.
  constexpr std::size_t cluster_that_always_fits = 8;
  const bool needs_general_code =
      plan.cluster_size() > (plan.info.root != nullptr ? 1 : cluster_that_always_fits);
  const bool takes_twin = !needs_general_code && can_afford_twin(gpu, kernel, plan) &&
                          gpu.allocations.are_disjoint(kernel.code->pointers, captures);
  const loaded_function& function = takes_twin ? kernel.disjoint : kernel.general;
  void* parameters[] = {&plan.info, captures};
  const bool starts_early =
      function.architecture >= target::first_architecture_to_start_early && site.may_start_early;
  using enum launch_call::manner;

  for (std::size_t z = 0; z < plan.groups[2]; z += part_size(plan, 2)) {
    for (std::size_t y = 0; y < plan.groups[1]; y += part_size(plan, 1)) {
      for (std::size_t x = 0; x < plan.groups[0]; x += part_size(plan, 0)) {
        launch_call call = call_for_part(plan, {x, y, z});
        call.local_bytes = static_cast<unsigned>(work.launch.local_memory_bytes);
        call.stream = site.handle;
        call.parameters = parameters;
        call.how = plan.info.root != nullptr ? cooperative : starts_early ? early : plain;
        needs_general_code ? call.start(function.handle) : start(gpu, function, call, site);
      }
    }
  }
}

/// A work-group that hands on its result keeps its place for about a microsecond. After two waves of those,
/// a second launch that gathers the results costs less.
void launch_reducing(cuda_device& gpu, const operation& work, runtime::launch_plan& plan,
                     const launch_site& site) {
  constexpr std::size_t items_in_two_waves = 2 * 2048;
  constexpr std::size_t least_footprint = 64;  // A multiprocessor holds 32 work-groups at most.
  const std::size_t groups = plan.group_count();
  const std::size_t units = gpu.facts.max_compute_units;
  sycl::detail::reduction_scratch& scratch = *work.launch.scratch;
  scratch.leaves_results =
      work.launch.kind == sycl::detail::launch_kind::nd_range &&
      groups * std::max(plan.group_size(), least_footprint) >= units * items_in_two_waves;
  launch(gpu, work, plan, site);
  if (!scratch.leaves_results) return;

  auto* const left = static_cast<std::byte*>(scratch.partials);
  scratch = {scratch.counters, left + groups * work.launch.partial_bytes, false, left, groups};
  runtime::launch_plan gathering = plan;
  gathering.groups[0] = std::min(groups / (4 * plan.group_size()) + 1, 4 * units);
  gathering.groups[1] = gathering.groups[2] = 1;
  std::ranges::fill(gathering.cluster, 1);
  gathering.info.timeline = {};
  launch(gpu, work, gathering, site);
}

}  // namespace

launch_site launch_site::in(stream& chosen) {
  const bool is_captured = chosen.is_captured();
  return {chosen.handle(), chosen.memory, is_captured, !is_captured, chosen.follows_wait()};
}

void enqueue_kernel(const operation& work, runtime::launch_plan& plan, cuda_device& gpu,
                    const launch_site& site) {
  gpu.results.before_launch(work, gpu.handle());
  site.memory.provide(work, plan, site.handle);
  work.launch.scratch == nullptr ? launch(gpu, work, plan, site) : launch_reducing(gpu, work, plan, site);
}

}  // namespace cohort::cuda
