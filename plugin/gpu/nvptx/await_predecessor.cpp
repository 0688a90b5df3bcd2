// From sm_90 on, the runtime lets a kernel's work-groups take their places while the GPU is still making the
// last kernel's stores visible. That saves over a microsecond, and each kernel must first wait for the end of
// it.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "common/roles.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

bool may_start_early(const llvm::Function& kernel) {
  llvm::StringRef name = kernel.getFnAttribute("target-cpu").getValueAsString();
  unsigned number = 0;
  return name.consume_front("sm_") && !name.consumeInteger(10, number) &&
         number >= target::first_architecture_to_start_early;
}

}  // namespace

void await_predecessor(llvm::Module& module) {
  for (llvm::Function& kernel : module) {
    if (!kernel.hasKernelCallingConv() || kernel.isDeclaration() || !may_start_early(kernel)) continue;
    llvm::BasicBlock& entry = kernel.front();
    const llvm::BasicBlock::iterator start = entry.getFirstNonPHIOrDbgOrAlloca();
    for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::make_range(start, entry.end()))) {
      const auto* const variable = llvm::dyn_cast<llvm::AllocaInst>(&each);
      if (variable != nullptr && variable->isStaticAlloca()) each.moveBefore(start);
    }
    llvm::IRBuilder<> builder(&entry, start);
    llvm::CallInst* const local_bytes = builder.CreateCall(
        llvm::InlineAsm::get(llvm::FunctionType::get(builder.getInt32Ty(), false),
                             "griddepcontrol.wait; mov.u32 $0, %dynamic_smem_size;", "=r,~{memory}", true));
    set_assembly_role(*local_bytes, assembly_role::pinned);

    // ptxas would move a load of read-only memory above the wait, but not above a return. None is taken.
    llvm::Instruction* const never = llvm::SplitBlockAndInsertIfThen(
        builder.CreateIsNeg(local_bytes), builder.GetInsertPoint(), /*Unreachable=*/true);
    llvm::ReplaceInstWithInst(never, llvm::ReturnInst::Create(module.getContext()));
  }
}

}  // namespace cohort::plugin::gpu::nvptx
