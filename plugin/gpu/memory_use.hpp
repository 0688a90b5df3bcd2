// Which memory an instruction of a kernel reaches.
#pragma once

#include <llvm/ADT/SmallVector.h>

namespace llvm {
class Instruction;
class Value;
}  // namespace llvm

namespace cohort::plugin::gpu {

/// What the address is derived from, leaving out variables and the kernel's parameters.
llvm::SmallVector<const llvm::Value*> global_origins(const llvm::Value& address);
inline bool may_be_global(const llvm::Value& address) { return !global_origins(address).empty(); }

/// Whether it could change what the program's memory holds. A barrier does not.
bool has_effect_on_memory(const llvm::Instruction& instruction);
/// For one that has. Null unless all that it touches is reached through one address.
const llvm::Value* written_address(const llvm::Instruction& instruction);
bool may_write_global_memory(const llvm::Instruction& instruction);

}  // namespace cohort::plugin::gpu
