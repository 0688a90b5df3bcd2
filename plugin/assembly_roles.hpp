// Cohort's own assembly names its role in a leading comment: see include/cohort/target/cuda/roles.hpp.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

namespace llvm {
class CallInst;
class Function;
class Instruction;
}  // namespace llvm

namespace cohort::plugin {

enum class role {
  none,
  plain,
  lanes,
  lane_barrier,
  order,
  atomic,
  give_up,
  all_come,
  in_step,
  none_short,
  group_vote
};

/// `none` for any other assembly, and for what is not assembly.
role role_of(const llvm::Instruction& instruction);

/// Whether it is Cohort's assembly, and reads or writes no memory.
bool is_known_to_avoid_memory(const llvm::Instruction& instruction);

llvm::SmallVector<llvm::CallInst*> calls_with(llvm::Function& function, llvm::ArrayRef<role> roles);

}  // namespace cohort::plugin
