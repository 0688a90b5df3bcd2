#include "common/calls.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalAlias.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>

#include "common/roles.hpp"

namespace cohort::plugin {

llvm::SmallVector<llvm::CallInst*> calls_of(llvm::Function& function) {
  llvm::SmallVector<llvm::CallInst*> calls;
  for (const llvm::Use& use : function.uses()) {
    auto* const call = llvm::dyn_cast<llvm::CallInst>(use.getUser());
    if (call != nullptr && call->isCallee(&use)) calls.push_back(call);
  }
  return calls;
}

llvm::Function* callee_of(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr) return nullptr;
  auto* const callee =
      llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
  return callee != nullptr && callee->getFunctionType() == call->getFunctionType() ? callee : nullptr;
}

void add_callers(llvm::Value& callee, llvm::SetVector<llvm::Function*>& callers) {
  for (const llvm::Use& use : callee.uses()) {
    auto* const call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
    if (call != nullptr && call->isCallee(&use)) callers.insert(call->getFunction());
    if (llvm::isa<llvm::GlobalAlias>(use.getUser())) add_callers(*use.getUser(), callers);
  }
}

llvm::SetVector<llvm::Function*> recursive_functions(llvm::Module& module) {
  llvm::SetVector<llvm::Function*> recursive;
  llvm::CallGraph calls(module);
  for (auto component = llvm::scc_begin(&calls); !component.isAtEnd(); ++component) {
    if (!component.hasCycle()) continue;
    for (const llvm::CallGraphNode* const each : *component) recursive.insert(each->getFunction());
  }
  return recursive;
}

bool takes_address(const llvm::Use& use) {
  const auto* const call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
  if (call == nullptr) return !llvm::isa<llvm::BlockAddress, llvm::GlobalAlias>(use.getUser());
  // These are handed a function only for a pass to find.
  return !call->isCallee(&use) && !llvm::is_contained({role::replicate, role::run_own_share, role::lead,
                                                       role::task_number, role::tracked_lanes},
                                                      role_of_callee(*call));
}

bool is_pointed_to(const llvm::Function& function) { return llvm::any_of(function.uses(), takes_address); }

void try_direct_call(llvm::CallBase& call, llvm::Function& candidate) {
  llvm::promoteCallWithIfThenElse(call, &candidate).setCallingConv(candidate.getCallingConv());
}

bool is_external(const llvm::Function& function) { return function.hasFnAttribute(external_attribute); }

}  // namespace cohort::plugin
