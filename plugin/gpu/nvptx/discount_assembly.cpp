// LLVM's cost model counts each statement of PTX that starts with a letter. The thresholds for unrolling were
// measured with the first statement of Cohort's own assembly left out, which an empty comment does.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "common/roles.hpp"
#include "gpu/nvptx/foreign_ptx.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {

void discount_assembly(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (llvm::is_contained({assembly_role::none, assembly_role::group_barrier},
                             assembly_role_of(instruction)))
        continue;
      prefix_assembly(llvm::cast<llvm::CallInst>(instruction), "/**/ ");
    }
  }
}

}  // namespace cohort::plugin::gpu::nvptx
