#include "gpu/spirv/built_ins.hpp"

#include <llvm/IR/Module.h>

#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

std::string mangled(const llvm::Type& type, const llvm::Type* pointee) {
  if (type.isPointerTy()) {
    // While spaces are flat, any pointer is generic.
    const unsigned space = type.getPointerAddressSpace();
    return "PU3AS" + std::to_string(space == 0 ? generic_space : space) + mangled(*pointee, nullptr);
  }
  if (type.isFloatingPointTy()) return type.isHalfTy() ? "Dh" : type.isFloatTy() ? "f" : "d";
  return type.isIntegerTy(8) ? "c" : type.isIntegerTy(16) ? "s" : type.isIntegerTy(32) ? "i" : "l";
}

}  // namespace

bool is_built_in(const llvm::Function& function, llvm::StringRef part) {
  return function.getName().starts_with(COHORT_SPIRV_PREFIX) && function.getName().contains(part);
}

llvm::CallInst* call_built_in(llvm::IRBuilderBase& builder, const llvm::Twine& name, llvm::Type* result,
                              llvm::ArrayRef<llvm::Value*> arguments, llvm::Type* pointee) {
  std::string symbol = COHORT_SPIRV_PREFIX "_Z" + std::to_string(name.str().size()) + name.str();
  llvm::SmallVector<llvm::Type*> parameters;
  for (const llvm::Value* const each : arguments)
    symbol += mangled(*parameters.emplace_back(each->getType()), pointee);
  llvm::FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      symbol, llvm::FunctionType::get(result, parameters, false));
  auto& function = *llvm::cast<llvm::Function>(callee.getCallee());
  function.setCallingConv(llvm::CallingConv::SPIR_FUNC);
  function.setDoesNotThrow();
  function.setWillReturn();
  if (pointee == nullptr) function.setDoesNotAccessMemory();
  llvm::CallInst* const call = builder.CreateCall(callee, arguments);
  call->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  return call;
}

llvm::Value* is_built_for_cpu(llvm::IRBuilderBase& b) {
  return b.CreateIsNotNull(call_built_in(b, "__spirv_SpecConstant", b.getInt32Ty(),
                                         {b.getInt32(target::spirv::is_cpu_constant), b.getInt32(0)}));
}

}  // namespace cohort::plugin::gpu::spirv
