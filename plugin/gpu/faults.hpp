#pragma once

#include "gpu/target_info.hpp"

namespace cohort::plugin::gpu {

/// Ends the block before `place` with a fault, and prints the message with the line.
void fail_at(llvm::Instruction& place, const std::string& message, const target_info& gpu);

}  // namespace cohort::plugin::gpu
