// The marks of uses, and the functions that have them.
#pragma once

#include <llvm/ADT/SetVector.h>

namespace llvm {
class CallInst;
class Function;
class Module;
class Value;
}  // namespace llvm

namespace cohort::plugin::check {

/// All that kernels and SYCL_EXTERNAL functions may run. Empty unless mark_uses has acted.
llvm::SetVector<llvm::Function*> kernel_code(llvm::Module& module);

/// Each has one argument, and calls a function that nothing defines.
llvm::SmallVector<llvm::CallInst*> marked_uses(llvm::Module& module);

/// Whether the address is within a global or thread-local variable.
bool is_in_global(const llvm::Value& address);

}  // namespace cohort::plugin::check
