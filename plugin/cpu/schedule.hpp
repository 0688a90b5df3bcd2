// The order in which a vector runs a region's blocks, and where its other lanes may be waiting meanwhile.
//
// A vector always runs the earliest block at which lanes wait. Each block comes after all that lead to it,
// and each loop's blocks come together. So lanes rejoin as soon as their paths do, and none begins another
// turn of a loop before all have finished this one.
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

#include <vector>

namespace cohort::plugin::cpu {

class schedule {
 public:
  schedule(llvm::Function& region, const llvm::LoopInfo& loops);

  /// Works out who may wait where, if the lanes can part at these branches. Returns whether that grew.
  bool update(llvm::function_ref<bool(const llvm::BranchInst&)> diverges);

  /// Blocks go by their place in this order. Lanes that have left the region wait at `end()`.
  llvm::ArrayRef<llvm::BasicBlock*> order() const { return order_; }
  unsigned end() const { return static_cast<unsigned>(order_.size()); }
  unsigned place_of(const llvm::BasicBlock* block) const { return places_.lookup(block); }

  /// Where other lanes may be waiting while this block runs.
  const llvm::BitVector& waiting_during(unsigned place) const { return waiting_[place]; }
  /// All the lanes that entered the region run it.
  bool has_all_lanes(unsigned place) const { return waiting_[place].none(); }
  /// Lanes may come to it by different edges, or in different turns of a loop.
  bool gathers_lanes(const llvm::BasicBlock* block) const;

  /// The blocks that those lanes may still run.
  llvm::BitVector ahead_of_waiting(unsigned place) const;
  /// Whether the block is in a loop that lanes leave at different times, and no lane waits inside that loop.
  bool outlasts_others(unsigned place) const;

 private:
  bool pass_on(llvm::BitVector candidates, int taken);

  const llvm::LoopInfo& loops_;
  std::vector<llvm::BasicBlock*> order_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> places_;
  std::vector<llvm::BitVector> waiting_;
  llvm::BitVector may_be_skipped_;
};

/// The call that ends a way out of the region, or null.
llvm::CallInst* leave_of(llvm::BasicBlock& block);

}  // namespace cohort::plugin::cpu
