// Gives a block its mask: the lanes that pass through it in this call, and in this iteration of each loop.
//
// The mask comes from that of the nearest dominator in the same loop. If every way from there leads to the
// block, the two are equal. Otherwise the lanes vote, at the dominator's own branch if that settles it. If it
// does not, every way that leaves the region between them is led through one new block, which votes and sends
// each lane on. So all who take part in a vote come to one call of it, in the same iteration.
//
//     if (a || b) f();            entry           M, the caller's
//     g();                       a/   \!a
//                                /    rhs         No mask: nothing there asks for one
//                               /   b/   \!b
//                              then       |       A vote of M, in a new block
//                                  \      |
//                                   end           M, since every way from `entry` leads here
//
// The dominator of `then` is `entry`, whose branch does not settle who comes. So the three edges that leave
// {entry, rhs} are led through a new block, and each notes where it was going:
//
//     entry -a-> [way = 0] --+
//     rhs   -b-> [way = 0] --+--> tangle.fork: mask = vote(M, way == 0); switch (way) --> then, end
//     rhs  -!b-> [way = 1] --+
//
// A lane with no wait ahead of it, as after `if (a) return;`, takes no part in a vote: see waits.hpp.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

#include "tangles/source_loops.hpp"
#include "tangles/waits.hpp"

namespace cohort::plugin::tangles {

class lane_masks {
 public:
  /// The function must have no value but allocas that crosses blocks, since dominance changes.
  lane_masks(llvm::Function& function, llvm::Value& at_entry, llvm::Function& vote, block_set waiting,
             const exit_paths& exits);

  /// The mask just before each instruction. They should be in source order, for votes to be early.
  llvm::SmallVector<llvm::Value*> before(llvm::ArrayRef<llvm::CallBase*> calls);

 private:
  using variable = llvm::AllocaInst*;
  using region = llvm::SmallSetVector<llvm::BasicBlock*, 16>;

  variable mask_of(llvm::BasicBlock& block);
  variable mask_of_header(llvm::BasicBlock& header);
  variable mask_from_dominator(llvm::BasicBlock& block);
  variable vote_at(llvm::BasicBlock& fork, llvm::BasicBlock& wanted);

  region region_between(llvm::BasicBlock& dominator, llvm::BasicBlock& block) const;
  bool is_last_arm(llvm::BasicBlock& arm, const llvm::BasicBlock* level) const;
  llvm::SmallVector<llvm::Use*> edges_out_of(const region& blocks, const llvm::BasicBlock& wanted);
  llvm::BasicBlock& gather(llvm::ArrayRef<llvm::Use*> edges, llvm::BasicBlock& wanted);
  llvm::BasicBlock& intercept(llvm::ArrayRef<llvm::Use*> edges, llvm::BasicBlock& next,
                              llvm::BasicBlock* loop);

  variable new_variable(llvm::Type* type, const char* name);
  void go_to_end_of(llvm::BasicBlock& block);
  llvm::Value* load(variable mask);
  variable keep(llvm::Value* mask);
  variable vote(llvm::BasicBlock& fork, llvm::Value* takes_way);

  llvm::Function& function_;
  llvm::Function& vote_;
  block_set waiting_;  ///< With the votes.
  const exit_paths& exits_;
  source_loops loops_;
  llvm::DominatorTree dominators_;
  llvm::IRBuilder<> builder_;
  llvm::DenseMap<const llvm::BasicBlock*, variable> masks_;
  llvm::DenseMap<const llvm::BasicBlock*, variable> true_sides_;  ///< Of the branches that have a vote.
  llvm::DenseSet<const llvm::Use*>
      ignored_exits_;  ///< Edges whose lanes some vote expects to leave the kernel.
  llvm::SmallVector<llvm::BasicBlock*> latches_;  ///< Those that do not yet set their header's mask.
};

}  // namespace cohort::plugin::tangles
