#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include "common/work_group_objects.hpp"
#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {

void move_to_local_memory(llvm::Module& module, const target_info& gpu) {
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals())) {
    llvm::Type* const type = variable.getValueType();
    if (variable.getAddressSpace() == gpu.local_space || !is_per_work_group(*type)) continue;
    // Each image defines those that it uses, and linked images share them.
    auto* const moved = new llvm::GlobalVariable(
        module, type, false,
        variable.hasLocalLinkage() ? llvm::GlobalValue::InternalLinkage
                                   : llvm::GlobalValue::LinkOnceODRLinkage,
        llvm::UndefValue::get(type), "", &variable, llvm::GlobalValue::NotThreadLocal, gpu.local_space);
    moved->takeName(&variable);
    moved->setAlignment(variable.getAlign());
    variable.replaceAllUsesWith(llvm::ConstantExpr::getAddrSpaceCast(moved, variable.getType()));
    variable.eraseFromParent();
  }
}

}  // namespace cohort::plugin::gpu
