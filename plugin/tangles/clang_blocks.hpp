// What clang's unoptimised code says about the source. Its blocks are in source order, and are named after
// the statements that they come from.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
}  // namespace llvm

namespace cohort::plugin::tangles {

/// The name without the number that makes it unique, such as "for.end".
llvm::StringRef kind_of(const llvm::BasicBlock& block);

/// Its successors, but for the one that an exception takes.
llvm::SmallVector<llvm::BasicBlock*, 2> normal_successors(llvm::BasicBlock& block);

/// The blocks that run while no exception is thrown, in source order.
llvm::SmallVector<llvm::BasicBlock*> normal_blocks(llvm::Function& function);

/// Null unless it is a direct call. It looks through aliases, which constructors have.
llvm::Function* callee_of(const llvm::Instruction& instruction);

}  // namespace cohort::plugin::tangles
