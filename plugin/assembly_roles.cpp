#include "assembly_roles.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace cohort::plugin {

role role_of(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr || !call->isInlineAsm()) return role::none;
  llvm::StringRef text = llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString();
  if (!text.consume_front("/*cohort:")) return role::none;
  return llvm::StringSwitch<role>(text.split('*').first)
      .Case("plain", role::plain)
      .Case("lanes", role::lanes)
      .Case("lane_barrier", role::lane_barrier)
      .Case("order", role::order)
      .Case("atomic", role::atomic)
      .Case("give_up", role::give_up)
      .Case("all_come", role::all_come)
      .Case("in_step", role::in_step)
      .Case("none_short", role::none_short)
      .Case("group_vote", role::group_vote)
      .Default(role::none);
}

bool is_known_to_avoid_memory(const llvm::Instruction& instruction) {
  return !llvm::is_contained({role::none, role::atomic}, role_of(instruction));
}

llvm::SmallVector<llvm::CallInst*> calls_with(llvm::Function& function, llvm::ArrayRef<role> roles) {
  llvm::SmallVector<llvm::CallInst*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (llvm::is_contained(roles, role_of(instruction)))
      calls.push_back(llvm::cast<llvm::CallInst>(&instruction));
  }
  return calls;
}

}  // namespace cohort::plugin
