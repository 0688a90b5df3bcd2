// PTX has no address of a label. So each label gets a number, and `goto *` becomes a switch.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {

void lower_computed_gotos(llvm::Module& module) {
  llvm::IRBuilder<> builder(module.getContext());
  for (llvm::Function& function : module) {
    llvm::DenseMap<const llvm::BasicBlock*, llvm::ConstantInt*> numbers;
    for (llvm::BasicBlock& block : function) {
      llvm::BlockAddress* const address = llvm::BlockAddress::lookup(&block);
      if (address == nullptr) continue;
      llvm::ConstantInt* const number = builder.getInt64(numbers.size() + 1);
      numbers[&block] = number;
      address->replaceAllUsesWith(llvm::ConstantExpr::getIntToPtr(number, address->getType()));
      address->destroyConstant();
    }
    for (llvm::BasicBlock& block : function) {
      auto* const jump = llvm::dyn_cast<llvm::IndirectBrInst>(block.getTerminator());
      if (jump == nullptr) continue;
      builder.SetInsertPoint(jump);
      if (jump->getNumDestinations() == 0) {
        builder.CreateUnreachable();
      } else {
        llvm::SwitchInst* const choice = builder.CreateSwitch(
            builder.CreatePtrToInt(jump->getAddress(), builder.getInt64Ty()), jump->getDestination(0));
        for (llvm::BasicBlock* const label : llvm::drop_begin(jump->successors()))
          choice->addCase(numbers.lookup(label), label);
      }
      jump->eraseFromParent();
    }
  }
}

}  // namespace cohort::plugin::gpu
