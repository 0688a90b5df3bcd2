#include "tangles/limits.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/GlobalAlias.h>
#include <llvm/IR/Instructions.h>

#include "common/origin.hpp"
#include "tangles/clang_blocks.hpp"

namespace cohort::plugin::tangles {
namespace {

using llvm::BasicBlock;

/// A lane that throws would skip the votes on its way to the handler, and then come to later ones.
bool resumes_after_exception(llvm::Function& function) {
  const llvm::SmallVector<BasicBlock*> in_order = normal_blocks(function);
  const llvm::SmallPtrSet<const BasicBlock*, 32> normal(llvm::from_range, in_order);
  const auto goes_on = [&](const BasicBlock* next) {
    return normal.contains(next) && !llvm::isa<llvm::UnreachableInst>(next->front());
  };
  return llvm::any_of(llvm::depth_first(&function), [&](const BasicBlock* block) {
    return !normal.contains(block) && (llvm::isa<llvm::ReturnInst>(block->getTerminator()) ||
                                       llvm::any_of(llvm::successors(block), goes_on));
  });
}

bool is_irreducible(llvm::Function& function) {
  const llvm::LoopInfo loops{llvm::DominatorTree(function)};
  llvm::ReversePostOrderTraversal<const llvm::Function*> in_order(&function);
  return llvm::containsIrreducibleCFG<const BasicBlock*>(in_order, loops);
}

bool jumps_indirectly(const BasicBlock& block) {
  return block.hasAddressTaken() || llvm::isa<llvm::IndirectBrInst, llvm::CallBrInst>(block.getTerminator());
}

}  // namespace

llvm::StringRef why_not_tracked_in(llvm::Function& function) {
  if (function.isInterposable()) return "is weak, so the linker may replace it. Make it inline";
  if (function.isPresplitCoroutine()) return "is a coroutine. Form the tangle in its caller";
  if (llvm::any_of(function, jumps_indirectly)) return "has a computed goto. Use a switch";
  if (is_irreducible(function)) return "jumps into the middle of a loop. Enter each loop at its top";
  if (resumes_after_exception(function))
    return "catches an exception. Move the try block to a function that leads to no tangle";
  return {};
}

llvm::StringRef why_not_tracked_into(const llvm::Function& function) {
  if (origin_of(function) == origin::cohort) return {};
  const auto is_other_use = [](const llvm::Use& use) {
    const auto* const call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
    return call != nullptr ? !call->isCallee(&use) : !llvm::isa<llvm::GlobalAlias>(use.getUser());
  };
  const bool is_for_other_files = function.use_empty() && !function.isDiscardableIfUnused();
  if (!is_for_other_files && llvm::none_of(function.uses(), is_other_use)) return {};
  return "can be called through a pointer or from another file, and is not told there which lanes called. "
         "Call it directly and define it in a header, or pass it the tangle";
}

void warn_of(const llvm::Function& function, llvm::StringRef reason) {
  const std::string message =
      "tangles in '" + llvm::demangle(function.getName()) + "' may not be exact: it " + reason.str();
  function.getContext().diagnose(
      llvm::DiagnosticInfoOptimizationFailure(function, function.getSubprogram(), message));
}

}  // namespace cohort::plugin::tangles
