// clang takes all assembly for a collective, which LLVM may not move. Lane ids and bit searches are not.
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "common/roles.hpp"
#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {

void relax_plain_assembly(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::CallInst* const call :
         calls_with(function, {assembly_role::plain, assembly_role::neighbour, assembly_role::none_short})) {
      call->setNotConvergent();
      call->addFnAttr(llvm::Attribute::WillReturn);
    }
  }
}

}  // namespace cohort::plugin::gpu
