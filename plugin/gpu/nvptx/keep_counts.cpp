// Two counts that a kernel keeps in registers, which no header can do for it.
//
// The hardware waits for all but the latest few batches of copies, and a program waits for one copy. So an
// event has the count of batches at its start. A batch in a function that was not inlined goes uncounted. A
// wait then takes more than it needs, never fewer.
//
// A cluster's collectives use two banks of a mailbox in turn.
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "common/roles.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

void count_steps(llvm::Function& kernel, assembly_role step_role, assembly_role query_role) {
  const llvm::SmallVector<llvm::CallInst*> queries = calls_with(kernel, query_role);
  if (queries.empty()) return;
  llvm::IRBuilder<> builder(&kernel.getEntryBlock().front());
  llvm::IntegerType* const type = builder.getInt32Ty();
  llvm::AllocaInst* const count = builder.CreateAlloca(type);
  builder.CreateStore(builder.getInt32(0), count);
  for (llvm::CallInst* const step : calls_with(kernel, step_role)) {
    builder.SetInsertPoint(step->getNextNode());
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

}  // namespace

void keep_counts(llvm::Module& module) {
  for (llvm::Function& kernel : module) {
    if (!kernel.hasKernelCallingConv()) continue;
    count_steps(kernel, assembly_role::end_batch, assembly_role::batch_count);
    count_steps(kernel, assembly_role::mail_round, assembly_role::mail_round);
  }
}

}  // namespace cohort::plugin::gpu::nvptx
