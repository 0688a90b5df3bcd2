#include "tangles/waits.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "assembly_roles.hpp"
#include "passes.hpp"
#include "tangles/clang_blocks.hpp"

namespace cohort::plugin::tangles {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

/// Adds the blocks that lead to those in the set.
void add_predecessors(block_set& blocks) {
  for (llvm::SmallVector<const BasicBlock*> ahead(blocks.begin(), blocks.end()); !ahead.empty();) {
    const BasicBlock* const block = ahead.pop_back_val();
    if (block->isEHPad()) continue;  // An exception ends the launch.
    for (const BasicBlock* const before : llvm::predecessors(block)) {
      if (blocks.insert(before).second) ahead.push_back(before);
    }
  }
}

}  // namespace

wait_finder::wait_finder(const llvm::Module& module) : c_library_(module.getTargetTriple()) {}

bool wait_finder::may_wait(const Instruction& instruction) { return habits_of(instruction).waits; }

block_set wait_finder::waiting_blocks(const llvm::Function& function) {
  block_set waiting;
  for (auto component = llvm::scc_begin(&function); !component.isAtEnd(); ++component) {
    const bool repeats = component.hasCycle();
    for (const BasicBlock* const block : *component) {
      const auto waits = [&](const Instruction& instruction) {
        const habits its = habits_of(instruction);
        return its.waits || (repeats && its.polls);
      };
      if (llvm::any_of(*block, waits)) waiting.insert(block);
    }
  }
  return waiting;
}

wait_finder::habits wait_finder::habits_of(const Instruction& instruction) {
  const bool has_result = !instruction.getType()->isVoidTy();
  const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr) return {false, has_result && (instruction.isAtomic() || instruction.isVolatile())};
  if (const auto* const assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand())) {
    const llvm::StringRef text = assembly->getAsmString();
    return {text.contains(".sync") || text.contains(".red.") || text.contains("mbarrier"),
            has_result && assembly->hasSideEffects() && !is_known_to_avoid_memory(instruction)};
  }
  const llvm::Function* const callee = callee_of(instruction);
  return callee == nullptr ? habits{true, true} : habits_of(*callee);
}

wait_finder::habits wait_finder::habits_of(const llvm::Function& function) {
  if (function.isDeclaration()) return {may_wait_elsewhere(function), false};
  // A recursive call finds this first answer, which errs on the safe side.
  const auto [entry, is_new] = known_.try_emplace(&function, habits{true, true});
  if (!is_new) return entry->second;
  const habits found{!waiting_blocks(function).empty(),
                     llvm::any_of(llvm::instructions(function),
                                  [&](const Instruction& each) { return habits_of(each).polls; })};
  return known_[&function] = found;
}

bool wait_finder::may_wait_elsewhere(const llvm::Function& declaration) const {
  const llvm::StringRef name = declaration.getName();
  if (declaration.isIntrinsic()) return declaration.isTargetIntrinsic() && declaration.isConvergent();
  // Every collective on the CPU comes down to one of the scheduler's meetings.
  if (is_cohort_function(declaration)) return name.contains("meet_");
  llvm::LibFunc standard{};
  return !declaration.doesNotReturn() && name != launch_info_query &&
         (is_external(declaration) || !c_library_.getLibFunc(declaration, standard));
}

bool is_work(const Instruction& instruction) {
  return llvm::isa<llvm::CallBase>(instruction) && !llvm::isa<llvm::IntrinsicInst>(instruction);
}

ways_out::ways_out(llvm::Function& function, const block_set& waiting, sequel after_return)
    : after_return_(after_return) {
  block_set before_wait = waiting;
  block_set before_work;
  block_set before_return;
  for (auto component = llvm::scc_begin(&function); !component.isAtEnd(); ++component) {
    for (const BasicBlock* const block : *component) {
      if (component.hasCycle() || llvm::any_of(*block, is_work)) before_work.insert(block);
      if (llvm::isa<llvm::ReturnInst>(block->getTerminator())) before_return.insert(block);
    }
  }
  for (block_set* const blocks : {&before_wait, &before_work, &before_return}) add_predecessors(*blocks);
  for (const BasicBlock& block : function) {
    if (before_wait.contains(&block)) continue;
    // What never returns, such as a failed assertion, ends the launch.
    sequels_[&block] = !before_return.contains(&block) ? sequel::nothing
                       : before_work.contains(&block)  ? std::max(sequel::work, after_return)
                                                       : after_return;
  }
}

}  // namespace cohort::plugin::tangles
