#include "tangles/clang_blocks.hpp"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

namespace cohort::plugin::tangles {

using llvm::BasicBlock;

llvm::StringRef kind_of(const BasicBlock& block) { return block.getName().rtrim("0123456789"); }

llvm::SmallVector<BasicBlock*, 2> normal_successors(BasicBlock& block) {
  if (const auto* const invoke = llvm::dyn_cast<llvm::InvokeInst>(block.getTerminator()))
    return {invoke->getNormalDest()};
  return llvm::SmallVector<BasicBlock*, 2>(llvm::successors(&block));
}

llvm::SmallVector<BasicBlock*> normal_blocks(llvm::Function& function) {
  llvm::SmallPtrSet<const BasicBlock*, 32> reached;
  for (llvm::SmallVector<BasicBlock*> ahead{&function.getEntryBlock()}; !ahead.empty();) {
    BasicBlock* const block = ahead.pop_back_val();
    if (reached.insert(block).second) llvm::append_range(ahead, normal_successors(*block));
  }
  llvm::SmallVector<BasicBlock*> blocks;
  for (BasicBlock& block : function) {
    if (reached.contains(&block)) blocks.push_back(&block);
  }
  return blocks;
}

llvm::Function* callee_of(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr) return nullptr;
  auto* const callee =
      llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
  return callee != nullptr && callee->getFunctionType() == call->getFunctionType() ? callee : nullptr;
}

}  // namespace cohort::plugin::tangles
