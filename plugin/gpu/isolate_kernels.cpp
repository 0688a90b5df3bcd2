#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include "common/calls.hpp"
#include "common/roles.hpp"
#include "gpu/linking.hpp"
#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {

void isolate_kernels(llvm::Module& module, const target_info& gpu) {
  module.setModuleInlineAsm("");  // Assembly at file scope is the host's.
  for (const char* const list : {"llvm.global_ctors", "llvm.global_dtors", "llvm.used", "llvm.compiler.used",
                                 "llvm.global.annotations"}) {
    if (llvm::GlobalVariable* const variable = module.getNamedGlobal(list)) variable->eraseFromParent();
  }
  // PTX has aliases only of functions, and only from some versions on.
  for (llvm::GlobalAlias& alias : llvm::make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  for (llvm::GlobalIFunc& chosen : module.ifuncs()) chosen.setLinkage(llvm::GlobalValue::InternalLinkage);
  const bool is_linked = llvm::any_of(module, is_external);
  for (llvm::GlobalObject& object : module.global_objects()) {
    object.setComdat(nullptr);
    object.setSection("");
    const auto* const function = llvm::dyn_cast<llvm::Function>(&object);
    // A late pass writes the calls of these two.
    const bool is_kept =
        function != nullptr && (function->hasKernelCallingConv() ||
                                llvm::is_contained({role::at_once, role::take_turn}, role_of(*function)));
    if (is_kept) object.setLinkage(llvm::GlobalValue::ExternalLinkage);
    if (is_kept || object.isDeclaration() || object.hasAppendingLinkage()) continue;
    object.setVisibility(llvm::GlobalValue::DefaultVisibility);
    // A kernel and the functions that it is linked with see one copy of the collectives' local memory.
    if (is_linked && object.getAddressSpace() == gpu.local_space && object.hasLinkOnceLinkage()) continue;
    const bool is_export = function != nullptr && is_external(*function);
    object.setLinkage(is_export ? llvm::GlobalValue::WeakODRLinkage : llvm::GlobalValue::InternalLinkage);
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
  // clang also emits each virtual table that the file defines, and with it any amount of host code.
  drop_unreached(module);
}

}  // namespace cohort::plugin::gpu
