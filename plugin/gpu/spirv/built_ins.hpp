// Calls of the functions from which LLVM's back end makes SPIR-V's instructions.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cohort::plugin::gpu::spirv {

/// Whether the driver supplies it, and its symbol has `part`.
bool is_built_in(const llvm::Function& function, llvm::StringRef part = "");

/// `name` is such as "__spirv_ocl_sin". With no `pointee`, it touches no memory. With one, that is the type
/// behind each pointer.
llvm::CallInst* call_built_in(llvm::IRBuilderBase& builder, const llvm::Twine& name, llvm::Type* result,
                              llvm::ArrayRef<llvm::Value*> arguments, llvm::Type* pointee = nullptr);

/// A specialization constant, so the driver drops what is only for the other kind of device.
llvm::Value* is_built_for_cpu(llvm::IRBuilderBase& builder);

}  // namespace cohort::plugin::gpu::spirv
