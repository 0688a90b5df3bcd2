// With 32-bit local pointers, LLVM 22's back end crashes on a function that takes the address of a `byval`
// parameter. The module is the whole program, so callers can make the copy and pass a plain pointer instead.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "passes.hpp"

namespace cohort::plugin {
namespace {

void pass_copy(llvm::CallInst& call, unsigned index) {
  llvm::Type* const type = call.getParamByValType(index);
  const llvm::DataLayout& layout = call.getDataLayout();
  llvm::AllocaInst* const copy =
      llvm::IRBuilder<>(&*call.getFunction()->getEntryBlock().begin()).CreateAlloca(type);
  copy->setAlignment(std::max(copy->getAlign(), call.getParamAlign(index).valueOrOne()));
  llvm::IRBuilder<>(&call).CreateMemCpy(copy, copy->getAlign(), call.getArgOperand(index),
                                        call.getParamAlign(index), layout.getTypeAllocSize(type));
  call.setArgOperand(index, copy);
  call.removeParamAttr(index, llvm::Attribute::ByVal);
  call.setTailCall(false);  // It now sees the caller's stack.
}

}  // namespace

void copy_arguments_in_caller(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr) continue;
      for (unsigned index = 0; index < call->getFunctionType()->getNumParams(); ++index) {
        if (call->isByValArgument(index)) pass_copy(*call, index);
      }
    }
  }
  for (llvm::Function& function : module) {
    if (function.hasKernelCallingConv()) continue;
    for (llvm::Argument& parameter : function.args()) {
      if (!parameter.hasByValAttr()) continue;
      parameter.removeAttr(llvm::Attribute::ByVal);
      // What was inferred about its effects left out those on its own copy.
      function.removeFnAttr(llvm::Attribute::Memory);
    }
  }
}

}  // namespace cohort::plugin
