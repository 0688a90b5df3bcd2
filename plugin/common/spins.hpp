// Loops in which a work-item may be waiting for another of its work-group.
#pragma once

namespace llvm {
class DominatorTree;
class Instruction;
class Loop;
}  // namespace llvm

namespace cohort::plugin {

/// An atomic or volatile read, a fence or assembly: what a work-item may wait for another with.
bool may_poll(const llvm::Instruction& instruction);

/// What the loop polls with, unless it is sure to end without help from its own work-group. It must be in
/// LLVM's simplified form, and have no switch.
const llvm::Instruction* find_wait(const llvm::Loop& loop, const llvm::DominatorTree& dominators,
                                   bool shares_worker);

}  // namespace cohort::plugin
