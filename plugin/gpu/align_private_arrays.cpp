// Neighbouring elements move in one instruction only if they are aligned as a whole.
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {

void align_private_arrays(llvm::Module& module) {
  constexpr llvm::Align widest_access = llvm::Align::Constant<16>();
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    for (llvm::Instruction& each : function.getEntryBlock()) {
      auto* const variable = llvm::dyn_cast<llvm::AllocaInst>(&each);
      if (variable == nullptr) continue;
      const auto bytes = variable->getAllocationSize(module.getDataLayout());
      if (bytes && bytes->getFixedValue() >= widest_access.value())
        variable->setAlignment(std::max(variable->getAlign(), widest_access));
    }
  }
}

}  // namespace cohort::plugin::gpu
