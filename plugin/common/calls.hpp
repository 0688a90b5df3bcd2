// Who calls a function, and who could.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class CallBase;
class CallInst;
class Function;
class Instruction;
class Module;
class Use;
class Value;
}  // namespace llvm

namespace cohort::plugin {

llvm::SmallVector<llvm::CallInst*> calls_of(llvm::Function& function);

/// Null unless it is a direct call. It looks through aliases, which constructors have.
llvm::Function* callee_of(const llvm::Instruction& instruction);

/// The functions that call it directly, or by an alias.
void add_callers(llvm::Value& callee, llvm::SetVector<llvm::Function*>& callers);

/// Those that may call themselves, directly or through others.
llvm::SetVector<llvm::Function*> recursive_functions(llvm::Module& module);

/// Whether this use of a function could lead to a call through a pointer.
bool takes_address(const llvm::Use& use);
bool is_pointed_to(const llvm::Function& function);

/// Calls the candidate if the pointer is its address. `call` is left for any other.
void try_direct_call(llvm::CallBase& call, llvm::Function& candidate);

/// On a SYCL_EXTERNAL function that a GPU's image exports or imports.
inline constexpr llvm::StringLiteral external_attribute = "cohort-external";
bool is_external(const llvm::Function& function);

}  // namespace cohort::plugin
