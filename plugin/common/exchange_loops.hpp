// Two kinds of loop that end on a compare-exchange, and yet wait for no other work-item.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

namespace cohort::plugin {

/// It turns again only if an exchange failed that expected what had just been read. So another has succeeded
/// meanwhile, and of lanes in step one always does.
bool retries_exchange(const llvm::Loop& loop, const llvm::DominatorTree& dominators);

/// It goes from slot to slot, and ends at the first that is empty, which it takes. Nothing else in the
/// function can empty one. `polls` are those on which its end depends.
bool probes_for_slot(const llvm::Loop& loop, llvm::ArrayRef<llvm::Instruction*> polls,
                     const llvm::DominatorTree& dominators);

/// It replaces one constant with another, and the loop ends when it has. So its success ends no other wait.
bool takes_lock(const llvm::Loop& loop, llvm::AtomicCmpXchgInst& exchange);

}  // namespace cohort::plugin
