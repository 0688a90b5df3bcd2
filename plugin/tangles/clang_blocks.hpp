// What clang's unoptimised code says about the source. Its blocks are in source order, and are named after
// the statements that they come from.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
class Value;
}  // namespace llvm

namespace cohort::plugin::tangles {

/// The name without the number that makes it unique, such as "for.end".
llvm::StringRef kind_of(const llvm::BasicBlock& block);

/// Renames the blocks that a program's labels could be mistaken for, by what they do. Those that statements
/// jump to, which are its labels and the place where returns meet, become "label". Those that run the
/// destructors for several ways out of a scope become "cleanup". Any other becomes "part".
void name_blocks_by_role(llvm::Function& function);

/// Whether it loads or stores the variable that tells a cleanup where to go next.
bool uses_cleanup_slot(const llvm::Value& access);

/// Its successors, but for the one that an exception takes.
llvm::SmallVector<llvm::BasicBlock*, 2> normal_successors(llvm::BasicBlock& block);

/// The blocks that run while no exception is thrown, in source order.
llvm::SmallVector<llvm::BasicBlock*> normal_blocks(llvm::Function& function);

}  // namespace cohort::plugin::tangles
