// An asm label can give any function an intrinsic's name. clang does not verify its code, and LLVM's passes
// crash on an intrinsic that is not as they expect. (With too few arguments for memcpy, clang itself crashes
// sooner.)
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include "gpu/passes.hpp"
#include "gpu/refusals.hpp"

namespace cohort::plugin::gpu {
namespace {

std::string misuse_of(const llvm::Function& intrinsic, llvm::StringRef what) {
  return "uses " + quoted_name(intrinsic) + ", " + what.str() + ". Give the function another asm label";
}

std::string problem_with_name(const llvm::GlobalValue& global) {
  const auto* const function = llvm::dyn_cast<llvm::Function>(&global);
  if (function == nullptr || !function->isIntrinsic()) return {};
  if (function->getIntrinsicID() == llvm::Intrinsic::not_intrinsic || !function->isDeclaration())
    return misuse_of(*function, "but such names are kept for LLVM's intrinsics");
  llvm::SmallVector<llvm::Type*> overloads;
  if (!llvm::Intrinsic::getIntrinsicSignature(function->getIntrinsicID(), function->getFunctionType(),
                                              overloads))
    return misuse_of(*function, "but LLVM's intrinsic of that name has another type");
  return function->hasAddressTaken()
             ? misuse_of(*function, "but an intrinsic has no address, and only one type")
             : "";
}

std::string problem_with_arguments(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const llvm::Function* const callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || !callee->isIntrinsic()) return {};
  for (const auto [parameter, argument] : llvm::zip(callee->args(), call->args())) {
    if (parameter.hasAttribute(llvm::Attribute::ImmArg) &&
        !llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(argument))
      return "passes a variable where " + quoted_name(*callee) + " needs a constant. Write the number there";
  }
  return {};
}

}  // namespace

void check_intrinsics(llvm::Module& module) { refuse(module, {problem_with_arguments, problem_with_name}); }

}  // namespace cohort::plugin::gpu
