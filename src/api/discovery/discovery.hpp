// Which devices a program sees: those that it has code for, and that the environment allows.
#pragma once

#include <string>
#include <vector>

#include "runtime/device.hpp"

namespace cohort::runtime {

/// The CPU comes last. Throws if the environment allows only devices that cannot be used.
std::vector<device*> visible_devices();

/// The one among them that a selector prefers. Null if there is none, or this process is no rank.
device* gpu_of_this_rank();

/// Says on stderr, once each, why GPUs that the machine has and the environment allows are not visible.
void mention_unusable_gpus();

/// Throws errc::runtime if the program would have a GPU but for a broken driver or GPU.
void refuse_broken_gpus();

/// Why the program sees no GPU, and what would change that.
std::string why_no_gpu();

}  // namespace cohort::runtime
