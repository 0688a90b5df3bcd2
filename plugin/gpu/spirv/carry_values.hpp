// Keeps the values that outlive a stop while other work-items take their turns.
#pragma once

#include <llvm/IR/Function.h>

namespace cohort::plugin::gpu::spirv {

/// Each block of `resumptions` has one predecessor. Afterwards only variables pass from the one to the other,
/// and as few as will do: every one of them has a register for the whole kernel.
void carry_values(llvm::Function& unit, llvm::ArrayRef<llvm::BasicBlock*> resumptions);

}  // namespace cohort::plugin::gpu::spirv
