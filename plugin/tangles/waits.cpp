#include "tangles/waits.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "common/calls.hpp"
#include "common/origin.hpp"
#include "common/roles.hpp"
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

bool wait_finder::may_wait(const Instruction& instruction) { return effects_of(instruction).waits; }

block_set wait_finder::waiting_blocks(const llvm::Function& function) {
  block_set waiting;
  for (auto component = llvm::scc_begin(&function); !component.isAtEnd(); ++component) {
    const bool repeats = component.hasCycle();
    for (const BasicBlock* const block : *component) {
      const auto waits = [&](const Instruction& instruction) {
        const effects its = effects_of(instruction);
        return its.waits || (repeats && its.polls);
      };
      if (llvm::any_of(*block, waits)) waiting.insert(block);
    }
  }
  return waiting;
}

wait_finder::effects wait_finder::effects_of(const Instruction& instruction) {
  const bool has_result = !instruction.getType()->isVoidTy();
  const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr) return {false, has_result && (instruction.isAtomic() || instruction.isVolatile())};
  if (const auto* const assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand())) {
    return {is_waiting_assembly(instruction),
            has_result && assembly->hasSideEffects() && !is_known_to_avoid_memory(instruction)};
  }
  const llvm::Function* const callee = callee_of(instruction);
  return callee == nullptr ? effects{true, true} : effects_of(*callee);
}

wait_finder::effects wait_finder::effects_of(const llvm::Function& function) {
  // It ends the launch, as does the call of std::terminate that clang puts in a noexcept function.
  if (function.doesNotReturn()) return {false, false};
  if (function.isDeclaration()) return {may_wait_elsewhere(function), false};
  // A recursive call finds this first answer, which errs on the safe side.
  const auto [entry, is_new] = known_.try_emplace(&function, effects{true, true});
  if (!is_new) return entry->second;
  const effects found{!waiting_blocks(function).empty(),
                      llvm::any_of(llvm::instructions(function),
                                   [&](const Instruction& each) { return effects_of(each).polls; })};
  return known_[&function] = found;
}

bool wait_finder::may_wait_elsewhere(const llvm::Function& declaration) const {
  if (declaration.isIntrinsic()) return declaration.isTargetIntrinsic() && declaration.isConvergent();
  if (origin_of(declaration) == origin::cohort)
    return llvm::is_contained({role::meeting, role::stop}, role_of(declaration));
  if (declaration.getName().starts_with(COHORT_SPIRV_PREFIX)) return false;
  llvm::LibFunc standard{};
  return role_of(declaration) != role::launch_info &&
         (is_external(declaration) || !c_library_.getLibFunc(declaration, standard));
}

bool is_work(const Instruction& instruction) {
  return llvm::isa<llvm::CallBase>(instruction) && !llvm::isa<llvm::IntrinsicInst>(instruction);
}

exit_paths::exit_paths(llvm::Function& function, const block_set& waiting, remaining_work after_return)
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
    remaining_[&block] = !before_return.contains(&block) ? remaining_work::nothing
                         : before_work.contains(&block)  ? std::max(remaining_work::computes, after_return)
                                                         : after_return;
  }
}

}  // namespace cohort::plugin::tangles
