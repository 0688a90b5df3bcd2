// Loops as the source has them. An arm that ends in `break` or `return` is outside LLVM's natural loop, yet
// lanes that come to it in different iterations are in different tangles.
#pragma once

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class BasicBlock;
class Function;
}  // namespace llvm

namespace cohort::plugin::tangles {

/// A loop goes by its header, and null stands for the function's own level.
class source_loops {
 public:
  /// The function must be reducible.
  explicit source_loops(llvm::Function& function);

  /// The innermost loop that holds the block.
  llvm::BasicBlock* loop_of(const llvm::BasicBlock& block) const { return innermost_.lookup(&block); }
  llvm::BasicBlock* parent_of(const llvm::BasicBlock& loop) const { return parents_.lookup(&loop); }
  bool contains(const llvm::BasicBlock* loop, const llvm::BasicBlock& block) const;

  void add(const llvm::BasicBlock& block, llvm::BasicBlock* loop) { innermost_[&block] = loop; }

 private:
  llvm::DenseMap<const llvm::BasicBlock*, llvm::BasicBlock*> innermost_;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::BasicBlock*> parents_;
};

}  // namespace cohort::plugin::tangles
