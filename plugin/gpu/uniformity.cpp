#include "gpu/uniformity.hpp"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "common/roles.hpp"

namespace cohort::plugin::gpu {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

/// A kernel that races to read a flag may see it differently in each warp.
bool never_changes(const llvm::Value* address) {
  const llvm::Value* const object = llvm::getUnderlyingObject(address);
  if (const auto* const parameter = llvm::dyn_cast<llvm::Argument>(object))
    return parameter->hasByValAttr() && parameter->onlyReadsMemory();
  const auto* const global = llvm::dyn_cast<llvm::GlobalVariable>(object);
  return global != nullptr && global->isConstant();
}

/// Whether equal operands give every work-item of the work-group an equal result.
bool follows_from_operands(const Instruction& instruction, const target_info& gpu) {
  if (const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
    return never_changes(load->getPointerOperand()) || (gpu.trusts_loads && load->isSimple());
  if (const auto* const intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    const llvm::Function& callee = *intrinsic->getCalledFunction();
    if (!callee.isTargetIntrinsic()) return callee.doesNotAccessMemory();
  }
  if (const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction))
    return gpu.is_uniform(*call) ||
           llvm::is_contained({assembly_role::all_come, assembly_role::in_step, assembly_role::none_short},
                              assembly_role_of(instruction));
  return !instruction.mayReadFromMemory() && !llvm::isa<llvm::AllocaInst>(instruction);
}

/// Giving up at a root barrier does not count. The rest of the launch then only has to end, and a barrier in
/// a uniform block is passed a number of times that no result can change.
bool may_end_work_item(const Instruction& instruction, const target_info& gpu) {
  const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr || assembly_role_of(instruction) != assembly_role::none) return false;
  if (call->isInlineAsm()) return gpu.may_exit(*llvm::cast<llvm::InlineAsm>(call->getCalledOperand()));
  if (call->doesNotReturn()) return true;
  const llvm::Function* const callee = call->getCalledFunction();
  return callee == nullptr ||
         !(callee->isIntrinsic() || callee->getName() == gpu.printf_symbol || call->willReturn());
}

/// Whether it can show the caller what another work-item has written meanwhile.
bool may_see_news(const Instruction& instruction) {
  if (instruction.use_empty() || is_known_to_avoid_memory(instruction)) return false;
  return instruction.isAtomic() || instruction.isVolatile() ||
         (llvm::isa<llvm::CallBase>(instruction) && instruction.mayReadFromMemory());
}

}  // namespace

uniformity::uniformity(llvm::Function& kernel, const target_info& gpu)
    : gpu_(gpu), dominators_(kernel), loops_(dominators_) {
  // Of another file's function, only the last argument is known: the launch's facts.
  if (!kernel.hasKernelCallingConv() && !kernel.arg_empty())
    divergent_.insert_range(llvm::make_pointer_range(llvm::drop_end(kernel.args())));
  for (const BasicBlock& block : kernel) {
    if (llvm::none_of(block, [&](const Instruction& each) { return may_end_work_item(each, gpu); })) continue;
    partial_.insert(&block);
    mark_partial(block, nullptr);
  }
  const llvm::PostDominatorTree post_dominators(kernel);
  while (spread_once(kernel, post_dominators)) {
  }
  may_spin_ = llvm::any_of(partial_, [&](const BasicBlock* block) {
    return loops_.getLoopFor(block) != nullptr && llvm::any_of(*block, may_see_news);
  });
}

bool uniformity::may_differ(const Instruction& instruction) const {
  if (!contains(*instruction.getParent()) || !follows_from_operands(instruction, gpu_)) return true;
  // Where paths join, a work-item's value depends on which it took.
  if (const auto* const phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
    for (const BasicBlock* const from : phi->blocks()) {
      if (divergent_.contains(from->getTerminator())) return true;
    }
  }
  return llvm::any_of(instruction.operand_values(),
                      [&](const llvm::Value* operand) { return divergent_.contains(operand); });
}

/// Everything starts as uniform. Returns whether something more was found to differ.
bool uniformity::spread_once(const llvm::Function& kernel, const llvm::PostDominatorTree& post_dominators) {
  const std::size_t before = divergent_.size();
  for (const Instruction& instruction : llvm::instructions(kernel)) {
    if (divergent_.contains(&instruction) || !may_differ(instruction)) continue;
    divergent_.insert(&instruction);
    // A fork within a partial region joins within it too.
    const BasicBlock& block = *instruction.getParent();
    if (!instruction.isTerminator() || !contains(block)) continue;
    const llvm::DomTreeNode* const node = post_dominators.getNode(&block);
    mark_partial(block, node == nullptr ? nullptr : node->getIDom()->getBlock());
  }
  return divergent_.size() != before;
}

/// Marks what lies between the two. With no `join`, that is all that follows.
void uniformity::mark_partial(const BasicBlock& fork, const BasicBlock* join) {
  llvm::DenseSet<const BasicBlock*> seen;
  llvm::SmallVector<const BasicBlock*> ahead(llvm::successors(&fork));
  while (!ahead.empty()) {
    const BasicBlock* const block = ahead.pop_back_val();
    if (block == join || !seen.insert(block).second) continue;
    partial_.insert(block);
    llvm::append_range(ahead, llvm::successors(block));
  }
}

}  // namespace cohort::plugin::gpu
