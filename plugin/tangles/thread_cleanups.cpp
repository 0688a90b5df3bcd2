#include "tangles/thread_cleanups.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "tangles/clang_blocks.hpp"
#include "tangles/passes.hpp"

namespace cohort::plugin::tangles {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

/// The number that the block leaves in the slot, or null.
llvm::ConstantInt* way_chosen_in(BasicBlock& block) {
  for (Instruction& instruction : llvm::reverse(block)) {
    auto* const store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    if (store != nullptr && uses_cleanup_slot(*store))
      return llvm::dyn_cast<llvm::ConstantInt>(store->getValueOperand());
  }
  return nullptr;
}

BasicBlock* jump_target(BasicBlock& block) {
  return llvm::isa<llvm::BranchInst>(block.getTerminator()) ? block.getSingleSuccessor() : nullptr;
}

bool can_copy(BasicBlock& block, wait_finder& waits) {
  return kind_of(block) == "cleanup" && way_chosen_in(block) == nullptr &&
         llvm::none_of(block, [&](const Instruction& each) {
           return llvm::isa<llvm::PHINode>(each) || each.isUsedOutsideOfBlock(&block) || waits.may_wait(each);
         });
}

/// The cleanups from `block` up to one that switches on the slot. Empty if any cannot be copied.
llvm::SmallVector<BasicBlock*> cleanups_up_to_switch(BasicBlock* block, wait_finder& waits) {
  llvm::SmallVector<BasicBlock*> chain;
  for (; block != nullptr && !llvm::is_contained(chain, block) && can_copy(*block, waits);
       block = jump_target(*block)) {
    chain.push_back(block);
    const auto* const choice = llvm::dyn_cast<llvm::SwitchInst>(block->getTerminator());
    if (choice != nullptr && uses_cleanup_slot(*choice->getCondition())) return chain;
  }
  return {};
}

/// Returns whether `from` now has a copy of the cleanups that it went to, and jumps past them.
bool thread_once(BasicBlock& from, const llvm::ConstantInt& way, wait_finder& waits) {
  const llvm::SmallVector<BasicBlock*> chain = cleanups_up_to_switch(jump_target(from), waits);
  if (chain.empty()) return false;
  BasicBlock* const next =
      llvm::cast<llvm::SwitchInst>(chain.back()->getTerminator())->findCaseValue(&way)->getCaseSuccessor();
  if (llvm::isa<llvm::PHINode>(next->front())) return false;

  Instruction* const jump = from.getTerminator();
  for (const BasicBlock* const cleanup : chain) {
    llvm::ValueToValueMapTy copy_of;
    BasicBlock* const copy = llvm::CloneBasicBlock(cleanup, copy_of, "", from.getParent());
    llvm::remapInstructionsInBlocks({copy}, copy_of);
    from.splice(jump->getIterator(), copy, copy->begin(), copy->getTerminator()->getIterator());
    copy->eraseFromParent();
  }
  jump->setSuccessor(0, next);
  return true;
}

}  // namespace

void thread_cleanups(llvm::Function& function, wait_finder& waits) {
  for (BasicBlock* const block : normal_blocks(function)) {
    const llvm::ConstantInt* const way = way_chosen_in(*block);
    while (way != nullptr && thread_once(*block, *way, waits)) {
    }
  }
  llvm::EliminateUnreachableBlocks(function);
}

void thread_all_cleanups(llvm::Module& module) {
  wait_finder waits(module);
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    name_blocks_by_role(function);
    thread_cleanups(function, waits);
  }
}

}  // namespace cohort::plugin::tangles
