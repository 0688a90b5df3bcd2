// The driver gives a kernel the stack that ptxas has added up. Where there is no such sum, the runtime has to
// raise the limit, and it looks for this variable to know.
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "passes.hpp"

namespace cohort::plugin {
namespace {

bool has_recursion(llvm::Module& module) {
  llvm::CallGraph calls(module);
  for (auto component = llvm::scc_begin(&calls); !component.isAtEnd(); ++component) {
    if (component.hasCycle()) return true;
  }
  return false;
}

bool takes_unknown_stack(const llvm::Instruction& instruction) {
  if (const auto* const variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
    return !variable->isStaticAlloca();
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function* const callee = call == nullptr ? nullptr : call->getCalledFunction();
  return callee != nullptr && callee->isDeclaration() && is_external(*callee);
}

}  // namespace

void mark_unbounded_stack(llvm::Module& module) {
  const auto is_unbounded = [](const llvm::Function& function) {
    return llvm::any_of(llvm::instructions(function), takes_unknown_stack);
  };
  if (llvm::none_of(module, is_unbounded) && !has_recursion(module)) return;
  llvm::Constant* const one = llvm::ConstantInt::get(llvm::Type::getInt32Ty(module.getContext()), 1);
  // Weak, since several images that are linked together may have it.
  module.insertGlobalVariable(new llvm::GlobalVariable(
      one->getType(), false, llvm::GlobalValue::WeakAnyLinkage, one, "__cohort_unbounded_stack",
      llvm::GlobalValue::NotThreadLocal, llvm::NVPTXAS::ADDRESS_SPACE_GLOBAL));
}

}  // namespace cohort::plugin
