// A collective asks whether all work-items are known to come to it, and whether a sub-group can be short
// (include/cohort/target/proofs.hpp). With the answers, its votes and its paths for absent lanes fall away.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "assembly_roles.hpp"
#include "common_path.hpp"
#include "passes.hpp"

namespace cohort::plugin {
namespace {

using llvm::BasicBlock;
using llvm::CallInst;
using llvm::Function;

/// Beyond this many instructions, a second copy of a kernel costs too much compile time.
constexpr unsigned largest_copied_kernel = 20'000;

void answer(CallInst& question, bool is_true) {
  question.replaceAllUsesWith(llvm::ConstantInt::get(question.getType(), is_true ? 1 : 0));
  question.eraseFromParent();
}

llvm::Value* no_sub_group_is_short(llvm::IRBuilder<>& builder) {
  llvm::Value* size = builder.getInt32(1);
  for (const llvm::Intrinsic::ID axis :
       {llvm::Intrinsic::nvvm_read_ptx_sreg_ntid_x, llvm::Intrinsic::nvvm_read_ptx_sreg_ntid_y,
        llvm::Intrinsic::nvvm_read_ptx_sreg_ntid_z}) {
    size = builder.CreateMul(size, builder.CreateIntrinsic(axis, {}));
  }
  return builder.CreateIsNull(builder.CreateAnd(size, 31));
}

/// The size is known only at the launch, so the kernel starts with a choice between two copies of itself.
void add_copy_for_whole_sub_groups(Function& kernel) {
  const llvm::SmallVector<CallInst*> questions = calls_with(kernel, role::none_short);
  if (questions.empty()) return;
  BasicBlock& entry = kernel.getEntryBlock();
  BasicBlock* const general = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());

  llvm::ValueToValueMapTy copy_of;
  llvm::SmallVector<BasicBlock*> copies;
  for (BasicBlock& block : llvm::drop_begin(kernel)) {
    copies.push_back(llvm::CloneBasicBlock(&block, copy_of));
    copy_of[&block] = copies.back();
  }
  for (BasicBlock* const copy : copies) copy->insertInto(&kernel, general);
  llvm::remapInstructionsInBlocks(copies, copy_of);

  entry.getTerminator()->eraseFromParent();
  llvm::IRBuilder<> builder(&entry);
  builder.CreateCondBr(no_sub_group_is_short(builder), llvm::cast<BasicBlock>(copy_of[general]), general);
  for (CallInst* const question : questions) answer(*llvm::cast<CallInst>(copy_of[question]), true);
}

void answer_in_kernel(Function& kernel) {
  const common_path common(kernel);
  const auto is_common = [&](const CallInst* call) { return common.contains(*call->getParent()); };
  // A vote or two is not worth a copy.
  const bool repeats_collective =
      llvm::any_of(calls_with(kernel, {role::order, role::all_come}), [&](const CallInst* call) {
        return is_common(call) && common.loops().getLoopFor(call->getParent()) != nullptr;
      });
  for (CallInst* const question : calls_with(kernel, role::all_come)) answer(*question, is_common(question));
  for (CallInst* const question : calls_with(kernel, role::in_step))
    answer(*question, is_common(question) && !common.may_spin());
  if (repeats_collective && kernel.getInstructionCount() <= largest_copied_kernel)
    add_copy_for_whole_sub_groups(kernel);
}

}  // namespace

void answer_questions(llvm::Module& module) {
  constexpr role questions[] = {role::all_come, role::in_step, role::none_short};
  for (Function& function : module) {
    if (function.hasKernelCallingConv() && !calls_with(function, questions).empty())
      answer_in_kernel(function);
    for (CallInst* const question : calls_with(function, questions)) answer(*question, false);
  }
}

}  // namespace cohort::plugin
