// Whether the members of each collective are there when lanes in step come to it.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "cpu/shapes.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {

/// Collectives whose members might be elsewhere, each with the blocks where those could wait. Vector code
/// looks there as it runs: see __cohort_note_absence.
using unproved_collectives = llvm::DenseMap<const llvm::CallInst*, llvm::BitVector>;

/// Takes the from_any_call markers out of a region, and returns the collectives that they were for.
llvm::SmallPtrSet<const llvm::CallInst*, 8> take_cuda_rules(llvm::Function& region);

/// It bails out at a way for lanes to meet that fibers allow and vector code cannot follow.
maybe_bailout prove_convergence(const shape_analysis& shapes,
                                const llvm::SmallPtrSetImpl<const llvm::CallInst*>& under_cuda_rules,
                                unproved_collectives& unproved);

}  // namespace cohort::plugin::cpu
