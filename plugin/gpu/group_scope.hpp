// The two scopes of a hierarchical kernel, side by side in one function.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVector.h>

namespace llvm {
class AllocaInst;
class Function;
class Instruction;
}  // namespace llvm

namespace cohort::plugin::gpu {

/// While it lives, markers in the function tell where each parallel_for_work_item starts and ends.
class group_scope {
 public:
  /// Inlines the calls of a work-group's code, and then turns those of its variables into values that no
  /// work-item writes.
  explicit group_scope(llvm::Function& body);
  group_scope(const group_scope&) = delete;
  group_scope& operator=(const group_scope&) = delete;
  ~group_scope();

  /// Those outside every parallel_for_work_item, and the marker that starts each.
  llvm::SetVector<llvm::Instruction*> instructions() const;
  /// The rest of the group's variables, of which the work-items must have one copy.
  llvm::ArrayRef<llvm::AllocaInst*> shared_variables() const { return shared_; }

  bool starts_items(const llvm::Instruction& instruction) const;
  bool is_marker(const llvm::Instruction& instruction) const;

 private:
  void bracket_tasks();
  void promote_variables();

  llvm::Function& body_;
  llvm::Function* start_;
  llvm::Function* end_;
  llvm::Function* pin_;  ///< Keeps a variable in memory.
  llvm::SmallVector<llvm::AllocaInst*> shared_;
};

/// Replaces a variable with one in local memory.
void move_variable(llvm::AllocaInst& variable, unsigned local_space);

}  // namespace cohort::plugin::gpu
