// Finds the blocks of a kernel that all work-items of a work-group run, the same number of times.
//
// LLVM's uniformity analysis does not serve: on NVPTX it takes every call, even for the work-group's
// size, to differ between lanes. It also speaks of one warp, and knows nothing of work-items that exit.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "gpu/target_info.hpp"

namespace llvm {
class PostDominatorTree;
}

namespace cohort::plugin::gpu {

class uniformity {
 public:
  uniformity(llvm::Function& kernel, const target_info& gpu);

  bool contains(const llvm::BasicBlock& block) const { return !partial_.contains(&block); }

  bool may_part_at(const llvm::BasicBlock& fork) const { return divergent_.contains(fork.getTerminator()); }

  bool may_differ_in_group(const llvm::Value& value) const { return divergent_.contains(&value); }

  /// Whether some work-items may be in a loop that waits for what others will write.
  bool may_spin() const { return may_spin_; }

  const llvm::LoopInfo& loops() const { return loops_; }

 private:
  bool may_differ(const llvm::Instruction& instruction) const;
  bool spread_once(const llvm::Function& kernel, const llvm::PostDominatorTree& post_dominators);
  void mark_partial(const llvm::BasicBlock& fork, const llvm::BasicBlock* join);

  const target_info& gpu_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  llvm::DenseSet<const llvm::Value*> divergent_;  ///< Values and branches that may differ between work-items.
  llvm::DenseSet<const llvm::BasicBlock*> partial_;
  bool may_spin_ = false;
};

}  // namespace cohort::plugin::gpu
