// An accessor's bounds check keeps a loop from being vectorised, though it only fires under COHORT_CHECK. So
// a function with one in a loop asks once, as it starts, and leaves a checked run to a copy of itself.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "common/roles.hpp"
#include "cpu/passes.hpp"

namespace cohort::plugin::cpu {
namespace {

std::vector<llvm::CallInst*> queries_in(const llvm::Function& question, llvm::Function& caller) {
  std::vector<llvm::CallInst*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(caller)) {
    auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call != nullptr && call->getCalledFunction() == &question) calls.push_back(call);
  }
  return calls;
}

void answer_all(const std::vector<llvm::CallInst*>& calls, bool is_on) {
  for (llvm::CallInst* const call : calls) {
    call->replaceAllUsesWith(llvm::ConstantInt::getBool(call->getType(), is_on));
    call->eraseFromParent();
  }
}

bool is_worth_splitting(llvm::Function& function) {
  if (function.hasOptNone() || function.hasOptSize() || function.isVarArg() ||
      function.hasFnAttribute(llvm::Attribute::SanitizeThread))
    return false;
  if (llvm::any_of(function, [](const llvm::BasicBlock& block) { return block.hasAddressTaken(); }))
    return false;
  return !llvm::LoopInfo(llvm::DominatorTree(function)).empty();
}

void divert(llvm::Function& function, llvm::Function& question, llvm::Function& copy) {
  llvm::BasicBlock& entry = function.getEntryBlock();
  const llvm::BasicBlock::iterator start = entry.getFirstNonPHIOrDbgOrAlloca();
  llvm::IRBuilder<> builder(&entry, start);
  if (llvm::DISubprogram* const scope = function.getSubprogram())
    builder.SetCurrentDebugLocation(llvm::DILocation::get(function.getContext(), 0, 0, scope));
  const llvm::DebugLoc location = builder.getCurrentDebugLocation();
  llvm::Instruction* const placeholder =
      llvm::SplitBlockAndInsertIfThen(builder.CreateCall(&question), start, true);

  builder.SetInsertPoint(placeholder);
  builder.SetCurrentDebugLocation(location);
  llvm::CallInst* const call =
      builder.CreateCall(&copy, llvm::to_vector_of<llvm::Value*>(llvm::make_pointer_range(function.args())));
  call->setCallingConv(copy.getCallingConv());
  call->setAttributes(copy.getAttributes().removeFnAttributes(function.getContext()));
  call->setTailCall();
  call->getType()->isVoidTy() ? builder.CreateRetVoid() : builder.CreateRet(call);
  placeholder->eraseFromParent();
}

/// Returns the functions that it took the checks from.
std::vector<llvm::Function*> split_all(llvm::Module& module) {
  llvm::Function* const question = function_with(role::checks_are_on, module);
  if (question == nullptr) return {};
  std::vector<llvm::Function*> askers;
  for (llvm::Function& function : module) {
    if (!queries_in(*question, function).empty() && is_worth_splitting(function)) askers.push_back(&function);
  }
  for (llvm::Function* const function : askers) {
    llvm::ValueToValueMapTy copies;
    llvm::Function* const copy = llvm::CloneFunction(function, copies);
    copy->setLinkage(llvm::GlobalValue::InternalLinkage);
    copy->setComdat(function->getComdat());
    answer_all(queries_in(*question, *copy), true);
    answer_all(queries_in(*question, *function), false);
    divert(*function, *question, *copy);
  }
  return askers;
}

}  // namespace

llvm::PreservedAnalyses split_index_checks(llvm::Module& module, llvm::ModuleAnalysisManager& analyses,
                                           const pipeline_settings& settings) {
  const std::vector<llvm::Function*> changed = split_all(module);
  if (changed.empty()) return llvm::PreservedAnalyses::all();
  // What has lost its checks is simplified again, to end up as if it had never had them.
  llvm::FunctionPassManager simplify =
      settings.builder.buildFunctionSimplificationPipeline(settings.level, settings.phase);
  llvm::FunctionAnalysisManager& of_functions = function_analyses(module, analyses);
  for (llvm::Function* const function : changed) {
    of_functions.invalidate(*function, llvm::PreservedAnalyses::none());
    simplify.run(*function, of_functions);
  }
  return llvm::PreservedAnalyses::none();
}

}  // namespace cohort::plugin::cpu
