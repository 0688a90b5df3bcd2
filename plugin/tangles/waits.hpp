// Where a work-item may wait for another: in a collective, or in a loop that polls memory.
//
// A lane that returns from the kernel must not stay for a vote, since the others may be at a barrier that
// goes on only once it has gone. So a lane with no wait ahead of it just leaves, and votes do not count it.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Analysis/TargetLibraryInfo.h>

namespace cohort::plugin::tangles {

using block_set = llvm::DenseSet<const llvm::BasicBlock*>;

class wait_finder {
 public:
  explicit wait_finder(const llvm::Module& module);

  /// True where that is not known.
  bool may_wait(const llvm::Instruction& instruction);

  /// The blocks that wait, or that poll in a loop.
  block_set waiting_blocks(const llvm::Function& function);

 private:
  struct effects {
    bool waits;
    bool polls;
  };
  effects effects_of(const llvm::Instruction& instruction);
  effects effects_of(const llvm::Function& function);
  bool may_wait_elsewhere(const llvm::Function& declaration) const;

  llvm::TargetLibraryInfoImpl c_library_;
  llvm::DenseMap<const llvm::Function*, effects> known_;
};

/// The most that a work-item may still have to do, from some point to the end of the kernel.
enum class remaining_work { nothing, computes, waits };

/// Any call but an intrinsic's. Straight code without calls is too short to count.
bool is_work(const llvm::Instruction& instruction);

/// What lies ahead of each block of one function.
class exit_paths {
 public:
  exit_paths(llvm::Function& function, const block_set& waiting, remaining_work after_return);

  remaining_work after_return() const { return after_return_; }
  /// A block that has been made since counts as leading to a wait.
  remaining_work from(const llvm::BasicBlock& block) const {
    return remaining_.lookup_or(&block, remaining_work::waits);
  }
  bool is_leaving(const llvm::BasicBlock& block) const { return from(block) != remaining_work::waits; }

 private:
  remaining_work after_return_;
  llvm::DenseMap<const llvm::BasicBlock*, remaining_work> remaining_;
};

}  // namespace cohort::plugin::tangles
