// A split barrier's counter has to be set once, before anyone uses it. Only kernels that have one should pay.
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <cassert>

#include "common/roles.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {

void move_to_start(llvm::Module& module) {
  for (llvm::Function& kernel : module) {
    if (!kernel.hasKernelCallingConv()) continue;
    llvm::SmallVector<llvm::CallInst*> moved;
    for (llvm::CallInst* const each : calls_with(kernel, assembly_role::at_start)) {
      assert(llvm::all_of(each->args(), llvm::IsaPred<llvm::Constant>));
      if (llvm::any_of(moved, [&](const llvm::CallInst* earlier) { return earlier->isIdenticalTo(each); })) {
        each->eraseFromParent();
      } else {
        each->moveBefore(kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        moved.push_back(each);
      }
    }
  }
}

}  // namespace cohort::plugin::gpu::nvptx
