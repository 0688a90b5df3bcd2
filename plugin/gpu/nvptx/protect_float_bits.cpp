// LLVM 22 may store the low bits of a floating-point register directly, and ptxas 13 then converts the value
// to an integer instead of taking its bits. A `mov` in between prevents that, and costs no machine
// instruction.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {

void protect_float_bits(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (!llvm::isa<llvm::BitCastInst>(instruction)) continue;
      llvm::Value* const source = instruction.getOperand(0);
      const bool is_double = source->getType()->isDoubleTy();
      if (!is_double && !source->getType()->isFloatTy()) continue;
      llvm::IRBuilder<> builder(&instruction);
      auto* const type =
          llvm::FunctionType::get(builder.getIntNTy(is_double ? 64 : 32), {source->getType()}, false);
      auto* const move = is_double ? llvm::InlineAsm::get(type, "mov.b64 $0, $1;", "=l,d", false)
                                   : llvm::InlineAsm::get(type, "mov.b32 $0, $1;", "=r,f", false);
      llvm::CallInst* const bits = builder.CreateCall(move, source);
      bits->setDoesNotAccessMemory();
      instruction.setOperand(0, bits);
    }
  }
}

}  // namespace cohort::plugin::gpu::nvptx
