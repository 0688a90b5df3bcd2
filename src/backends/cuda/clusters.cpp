// How large a GPU's clusters may be, and how many it holds.
#include "backends/cuda/cuda_device.hpp"

namespace cohort::cuda {
namespace {

constexpr const char* asking = "asking how large a cluster fits";

/// It also lets the function have clusters of more than 8.
std::size_t largest_cluster_for(CUfunction function, std::size_t group_size, std::size_t local_bytes) {
  check(driver.cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1), asking);
  launch_call call{};
  std::ranges::fill(call.grid, 1);
  std::ranges::fill(call.block, 1);
  call.block[0] = static_cast<unsigned>(group_size);
  call.local_bytes = static_cast<unsigned>(local_bytes);
  CUlaunchAttribute attributes[2];
  const CUlaunchConfig shape = call.configuration(attributes);
  int size = 0;
  check(driver.cuOccupancyMaxPotentialClusterSize(&size, function, &shape), asking);
  return std::min<std::size_t>(static_cast<std::size_t>(size), target::max_cluster_size);
}

}  // namespace

std::size_t cuda_device::largest_cluster() {
  require_own_driver();
  const context_scope scope(context());
  return largest_cluster_for(filler.kernel(), 32, 0);
}

std::size_t cuda_device::largest_cluster_of(runtime::kernel_record& kernel, std::size_t group_size,
                                            std::size_t local_bytes) {
  const loaded_function& general = load(kernel).general;
  if (general.architecture < first_architecture_with_clusters) return 0;
  const context_scope scope(context());
  return largest_cluster_for(general.handle, group_size, local_bytes);
}

std::size_t cuda_device::resident_groups_in_clusters(runtime::kernel_record& kernel,
                                                     const runtime::launch_plan& plan,
                                                     std::size_t local_bytes) {
  const context_scope scope(context());
  launch_call call{};
  for (int axis = 0; axis < 3; ++axis) {
    call.grid[axis] = call.cluster[axis] = static_cast<unsigned>(plan.cluster[axis]);
    call.block[axis] = static_cast<unsigned>(plan.local[axis]);
  }
  call.local_bytes = static_cast<unsigned>(local_bytes);
  CUlaunchAttribute attributes[2];
  const CUlaunchConfig shape = call.configuration(attributes);
  int clusters = 0;
  check(driver.cuOccupancyMaxActiveClusters(&clusters, load(kernel).general.handle, &shape),
        "asking how many clusters fit");
  return static_cast<std::size_t>(clusters) * plan.cluster_size();
}

}  // namespace cohort::cuda
