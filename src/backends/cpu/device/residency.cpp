#include "backends/cpu/device/residency.hpp"

#include <algorithm>

#include "backends/cpu/launch/kernel_run.hpp"
#include "backends/cpu/stacks/stack_pool.hpp"
#include "backends/cpu/vector/vector_layout.hpp"

namespace cohort::cpu {

std::size_t most_resident_groups(const runtime::kernel_record& kernel, std::size_t group_size,
                                 std::size_t local_bytes, std::uint32_t default_sub_group_size,
                                 std::uint32_t workers) {
  const auto within_budget = [&](std::size_t item_bytes) {
    return resident_memory_budget / (group_size * item_bytes + local_bytes + kernel.cpu_local_bytes);
  };
  const std::uint32_t required = kernel.demands.sub_group_size;
  runtime::launch_plan plan{};
  std::ranges::fill(plan.local, 1);
  plan.local[0] = plan.work_items = group_size;
  plan.sub_group_size = required != 0 ? required : default_sub_group_size;
  if (choose_vector_code(kernel, plan, local_bytes != 0) != nullptr)
    return within_budget(resident_item_bytes);
  return std::min(within_budget(std::max(resident_item_bytes, page_bytes())),
                  stack_pool::groups_that_fit(group_size, workers));
}

}  // namespace cohort::cpu
