// LLVM will not unroll a loop of unknown length that has a collective in it, because lanes could end up in
// different copies. Since Volta, a collective that names its members finds them in any copy, and nvcc does
// unroll. So those calls lose their mark for the late loop passes, and have it back for the back end.
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "passes.hpp"

namespace cohort::plugin {
namespace {

/// Not `activemask`, whose answer depends on which copy a lane is in, unless that is only a hint.
bool names_its_members(const llvm::CallInst& call) {
  if (!call.isInlineAsm()) return false;
  const llvm::StringRef text = llvm::cast<llvm::InlineAsm>(call.getCalledOperand())->getAsmString();
  return llvm::any_of(llvm::ArrayRef<llvm::StringRef>{"shfl.sync", "vote.sync", "redux.sync",
                                                      "match.any.sync", "bar.warp.sync", "// a hint"},
                      [&](llvm::StringRef name) { return text.contains(name); });
}

template <class Change>
void for_each_named_collective(llvm::Module& module, Change change) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call != nullptr && names_its_members(*call)) change(*call);
    }
  }
}

}  // namespace

void free_plain_assembly(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr || !call->isInlineAsm() || !call->doesNotAccessMemory()) continue;
      const llvm::StringRef text = llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString();
      if (!text.contains("%lane") && !text.starts_with("bfind") && !text.contains("@p add")) continue;
      if (text.contains(".sync")) continue;
      call->setNotConvergent();
      call->addFnAttr(llvm::Attribute::WillReturn);
    }
  }
}

void allow_unrolling(llvm::Module& module) {
  for_each_named_collective(module, [](llvm::CallInst& call) { call.setNotConvergent(); });
}

void end_unrolling(llvm::Module& module) {
  for_each_named_collective(module, [](llvm::CallInst& call) { call.setConvergent(); });
}

}  // namespace cohort::plugin
