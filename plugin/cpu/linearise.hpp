#pragma once

#include <llvm/Analysis/TargetTransformInfo.h>

#include "cpu/convergence.hpp"

namespace cohort::plugin::cpu {

struct region_plan {
  shape_analysis shapes;
  llvm::SmallPtrSet<const llvm::CallInst*, 8> under_cuda_rules;
  unproved_collectives unproved = unproved_collectives();
  bool is_reached = false;
  bool is_whole = true;  ///< No vector that enters it has lost a lane.
};

struct slot_table {
  slot_shapes shapes;
  llvm::DenseMap<unsigned, std::uint64_t> offsets;  ///< In the frame.
  std::uint64_t frame_bytes = 0;
};

/// Replaces the region's code by a loop that runs it for each vector, in the schedule's order.
void linearise(llvm::Function& region, const region_plan& plan, const slot_table& slots,
               const llvm::TargetTransformInfo& target);

}  // namespace cohort::plugin::cpu
