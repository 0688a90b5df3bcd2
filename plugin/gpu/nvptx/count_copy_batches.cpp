// The hardware waits for all but the latest few batches of copies, and a program waits for one copy. So a
// kernel counts its batches in a register, and an event has the count at its start.
//
// A batch in a function that was not inlined goes uncounted. A wait then takes more than it needs, never
// fewer.
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "common/roles.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {

void count_copy_batches(llvm::Module& module) {
  for (llvm::Function& kernel : module) {
    const llvm::SmallVector<llvm::CallInst*> queries = calls_with(kernel, assembly_role::batch_count);
    if (!kernel.hasKernelCallingConv() || queries.empty()) continue;
    llvm::IRBuilder<> builder(&kernel.getEntryBlock().front());
    llvm::IntegerType* const type = builder.getInt32Ty();
    llvm::AllocaInst* const count = builder.CreateAlloca(type);
    builder.CreateStore(builder.getInt32(0), count);
    for (llvm::CallInst* const end : calls_with(kernel, assembly_role::end_batch)) {
      builder.SetInsertPoint(end);
      builder.CreateStore(builder.CreateAdd(builder.CreateLoad(type, count), builder.getInt32(1)), count);
    }
    for (llvm::CallInst* const query : queries) {
      builder.SetInsertPoint(query);
      query->replaceAllUsesWith(builder.CreateLoad(type, count));
      query->eraseFromParent();
    }
    llvm::DominatorTree dominators(kernel);
    llvm::PromoteMemToReg(count, dominators);
  }
}

}  // namespace cohort::plugin::gpu::nvptx
