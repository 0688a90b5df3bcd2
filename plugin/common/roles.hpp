// What the headers have said that a function, a variable or a piece of assembly is for. cohort/abi.hpp lists
// the roles. In IR each is an attribute whose value is the enumerator's name.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <cohort/abi.hpp>

namespace llvm {
class CallInst;
class Function;
class GlobalVariable;
class Instruction;
class Module;
class StringRef;
class Value;
}  // namespace llvm

namespace cohort::plugin {

using target::assembly_role;
using target::role;

// "cohort-role"

role role_of(const llvm::Function& function);
role role_of(const llvm::GlobalVariable& variable);
/// `none` unless it is a direct call.
role role_of_callee(const llvm::Value& call);
/// For a role that only one function has. Null if the module does not use it.
llvm::Function* function_with(role wanted, llvm::Module& module);

// "cohort-marker"

target::marker_kind marker_kind_of(const llvm::Function& function);
/// `none` unless it is a direct call.
target::marker_kind marker_kind_of(const llvm::Instruction& call);
/// Whether it is a collective of lanes, or asks which are together.
bool is_of_lanes(const llvm::Instruction& call);
void set_marker_kind(llvm::Function& function, target::marker_kind kind);
llvm::StringRef name_of(target::marker_kind kind);

// "cohort-assembly", on the call

/// `none` for a program's own assembly, and for a call of a function that has no such role.
assembly_role assembly_role_of(const llvm::Instruction& instruction);
/// Whether it is a declaration whose calls have one.
bool has_assembly_role(const llvm::Function& function);
void set_assembly_role(llvm::CallInst& assembly, assembly_role given);
llvm::SmallVector<llvm::CallInst*> calls_with(llvm::Function& function, llvm::ArrayRef<assembly_role> roles);

/// Whether it is Cohort's assembly, and reads or writes no memory.
bool is_known_to_avoid_memory(const llvm::Instruction& instruction);

/// Whether it is assembly in which a work-item may wait for another.
bool is_waiting_assembly(const llvm::Instruction& instruction);
/// For assembly with no role. Only a target can tell.
void mark_as_waiting(llvm::CallInst& assembly);

}  // namespace cohort::plugin
