// Lanes that recurse to different depths may return apart. ptxas assumes that they return together, and
// leaves the wait out of the barriers and shuffles that follow. It assumes no such thing of a function that
// may sleep.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>

#include "common/calls.hpp"
#include "common/roles.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {

void admit_divergent_recursion(llvm::Module& module) {
  for (llvm::Function* const function : recursive_functions(module)) {
    llvm::BasicBlock& entry = function->front();
    llvm::IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
    llvm::CallInst* const never_sleeps =
        builder.CreateCall(llvm::InlineAsm::get(llvm::FunctionType::get(builder.getVoidTy(), false),
                                                "{ .reg .pred p; .reg .s32 n; mov.u32 n, %dynamic_smem_size; "
                                                "setp.lt.s32 p, n, 0; @p nanosleep.u32 0; }",
                                                "", true));
    set_assembly_role(*never_sleeps, assembly_role::pinned);
  }
}

}  // namespace cohort::plugin::gpu::nvptx
