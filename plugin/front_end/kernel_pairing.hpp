// Finds each of the host's kernels in a device's list, and works out how its captures get there.
#pragma once

#include <cohort/abi.hpp>

#include "front_end/kernel_list.hpp"

namespace cohort::plugin {

using target::capture_move;

/// For each of the host's kernels, its counterpart, or null.
std::vector<const listed_kernel*> find_counterparts(const kernel_list& on_host, const kernel_list& on_device);

/// None if the host's object can be passed as it is. The error says which capture stands in the way, and
/// calls the other pass's `device` by that name.
llvm::Expected<std::vector<capture_move>> plan_moves(const listed_kernel& on_host,
                                                     const listed_kernel& on_device,
                                                     const std::string& device);

}  // namespace cohort::plugin
