#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include "passes.hpp"

namespace cohort::plugin {

void isolate_kernels(llvm::Module& module) {
  module.setModuleInlineAsm("");  // Assembly at file scope is the host's.
  for (const char* const list :
       {"llvm.global_ctors", "llvm.global_dtors", "llvm.used", "llvm.compiler.used"}) {
    if (llvm::GlobalVariable* const variable = module.getNamedGlobal(list)) variable->eraseFromParent();
  }
  for (llvm::GlobalObject& object : module.global_objects()) {
    object.setComdat(nullptr);
    const auto* const function = llvm::dyn_cast<llvm::Function>(&object);
    const bool is_kernel = function != nullptr && function->hasKernelCallingConv();
    if (is_kernel) object.setLinkage(llvm::GlobalValue::ExternalLinkage);
    if (is_kernel || object.isDeclaration() || object.hasAppendingLinkage()) continue;
    object.setVisibility(llvm::GlobalValue::DefaultVisibility);
    object.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  for (llvm::Function& function : module) {
    if (!function.hasPersonalityFn()) continue;
    for (llvm::BasicBlock& block : function) {
      if (auto* const invoke = llvm::dyn_cast<llvm::InvokeInst>(block.getTerminator()))
        llvm::changeToCall(invoke);
    }
    llvm::removeUnreachableBlocks(function);
    function.setPersonalityFn(nullptr);
  }
}

}  // namespace cohort::plugin
