// Finds each of the host's kernels in the GPU's list, and works out how its captures get there.
#pragma once

#include <cohort/abi.hpp>

#include "front_end/kernel_list.hpp"

namespace cohort::plugin {

using target::capture_move;

/// For each of the host's kernels, its counterpart, or null.
std::vector<const listed_kernel*> find_counterparts(const kernel_list& on_host, const kernel_list& on_gpu);

/// None if the host's object can be passed as it is. The error says which capture stands in the way.
llvm::Expected<std::vector<capture_move>> plan_moves(const listed_kernel& on_host,
                                                     const listed_kernel& on_gpu);

}  // namespace cohort::plugin
