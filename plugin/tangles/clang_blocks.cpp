#include "tangles/clang_blocks.hpp"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

namespace cohort::plugin::tangles {

using llvm::BasicBlock;

namespace {

bool sets_cleanup_slot(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::StoreInst>(instruction) && uses_cleanup_slot(instruction);
}

/// The blocks that are entered with a value in the slot, which they or later ones read.
llvm::SmallPtrSet<const BasicBlock*, 16> blocks_that_need_the_slot(const llvm::Function& function) {
  llvm::SmallVector<const BasicBlock*> ahead;
  for (const BasicBlock& block : function) {
    if (llvm::any_of(block, uses_cleanup_slot)) ahead.push_back(&block);
  }
  llvm::SmallPtrSet<const BasicBlock*, 16> needing;
  while (!ahead.empty()) {
    const BasicBlock* const block = ahead.pop_back_val();
    const auto first_use = llvm::find_if(*block, uses_cleanup_slot);
    if (first_use != block->end() && sets_cleanup_slot(*first_use)) continue;
    if (needing.insert(block).second) llvm::append_range(ahead, llvm::predecessors(block));
  }
  return needing;
}

bool ends_by_setting_the_slot(const BasicBlock* block) {
  const llvm::Instruction* const last = block->getTerminator()->getPrevNode();
  return last != nullptr && sets_cleanup_slot(*last);
}

/// As a statement does, and as no expression does: clang gives the arms of an `if` their own blocks.
bool ends_in_plain_jump(const BasicBlock* block) {
  const llvm::Instruction* const end = block->getTerminator();
  if (const auto* const choice = llvm::dyn_cast<llvm::SwitchInst>(end))
    return uses_cleanup_slot(*choice->getCondition());
  return end->getNumSuccessors() == 1;
}

}  // namespace

bool uses_cleanup_slot(const llvm::Value& access) {
  const llvm::Value* const address = llvm::getLoadStorePointerOperand(&access);
  // For SPIR-V, clang may make several, with numbers.
  return address != nullptr && address->getName().starts_with("cleanup.dest.slot");
}

void name_blocks_by_role(llvm::Function& function) {
  const llvm::SmallPtrSet<const BasicBlock*, 32> normal(llvm::from_range, normal_blocks(function));
  const auto needing = blocks_that_need_the_slot(function);
  for (BasicBlock& block : function) {
    // No label has a dot.
    if (block.getName().contains('.')) continue;
    const auto before = llvm::predecessors(&block);
    if (!normal.contains(&block) || !llvm::all_of(before, ends_in_plain_jump)) {
      block.setName("part");
    } else {
      block.setName(needing.contains(&block) || llvm::any_of(before, ends_by_setting_the_slot) ? "cleanup"
                                                                                               : "label");
    }
  }
}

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

}  // namespace cohort::plugin::tangles
