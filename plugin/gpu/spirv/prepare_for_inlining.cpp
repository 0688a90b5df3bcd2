// Only a whole kernel shows where its work-items may part, so every call is inlined.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "common/calls.hpp"
#include "gpu/refusals.hpp"
#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

void refuse_what_stays_a_call(Module& module) {
  const SetVector<Function*> recursive = recursive_functions(module);
  const auto for_instruction = [](const Instruction& each) -> std::string {
    if (const auto* const variable = dyn_cast<AllocaInst>(&each);
        variable && !isa<Constant>(variable->getArraySize()))
      return "has an array whose size is not a constant. Give it the largest size, or use a local_accessor";
    return isa<VAStartInst>(each) ? "calls a variadic function. Make that a template" : "";
  };
  const auto for_global = [&](const GlobalValue& each) -> std::string {
    return is_contained(recursive, &each) ? "calls " + quoted_name(each) + ", which is recursive. Use a loop"
                                          : "";
  };
  refuse_at_launch(module, {for_instruction, for_global});
}

/// Between files, a structure goes by its generic address. The callee makes its own copy.
void pass_by_address(Function& external) {
  for (Argument& each : external.args()) {
    if (each.hasByValAttr() && !external.isDeclaration()) {
      IRBuilder<> builder(&external.getEntryBlock(), external.getEntryBlock().begin());
      AllocaInst* const copy = builder.CreateAlloca(each.getParamByValType());
      copy->setAlignment(std::max(copy->getAlign(), each.getParamAlign().valueOrOne()));
      each.replaceAllUsesWith(copy);
      builder.SetInsertPointPastAllocas(&external);
      builder.CreateMemCpy(copy, copy->getAlign(), &each, each.getParamAlign(),
                           external.getDataLayout().getTypeAllocSize(each.getParamByValType()));
    }
    for (const Attribute::AttrKind kind : {Attribute::ByVal, Attribute::StructRet}) {
      each.removeAttr(kind);
      for (CallInst* const call : calls_of(external)) call->removeParamAttr(each.getArgNo(), kind);
    }
  }
}

}  // namespace

void prepare_for_inlining(Module& module) {
  refuse_what_stays_a_call(module);
  for (Function& function : module) {
    if (is_external(function)) pass_by_address(function);
    if (function.isIntrinsic() || is_fault(function)) continue;
    if (function.isDeclaration()) {
      function.setWillReturn();  // Nothing can end a work-item but a return.
      if (function.doesNotAccessMemory()) function.setNotConvergent();
    }
    for (const Attribute::AttrKind kind : {Attribute::OptimizeNone, Attribute::NoInline})
      function.removeFnAttr(kind);
    if (!function.isDeclaration() && !function.hasKernelCallingConv())
      function.addFnAttr(Attribute::AlwaysInline);
    for (CallInst* const call : calls_of(function)) {
      call->removeFnAttr(Attribute::NoInline);
      call->setCallingConv(function.getCallingConv());
      if (!function.isConvergent()) call->setNotConvergent();
      // A shuffle moves padding too.
      for (unsigned i = 0; i < call->arg_size(); ++i) call->removeParamAttr(i, Attribute::NoUndef);
    }
    for (Argument& each : function.args()) each.removeAttr(Attribute::NoUndef);
  }
}

}  // namespace cohort::plugin::gpu::spirv
