// A collective asks whether all work-items are known to come to it, and whether a sub-group can be short
// (include/cohort/target/proofs.hpp). With the answers, its votes and its paths for absent lanes fall away.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "common/roles.hpp"
#include "gpu/passes.hpp"
#include "gpu/uniformity.hpp"

namespace cohort::plugin::gpu {
namespace {

using llvm::BasicBlock;
using llvm::CallInst;
using llvm::Function;

/// Beyond this many instructions, a second copy of a kernel costs too much compile time.
constexpr unsigned largest_copied_kernel = 20'000;

void answer(CallInst& query, bool is_true) {
  query.replaceAllUsesWith(llvm::ConstantInt::get(query.getType(), is_true ? 1 : 0));
  query.eraseFromParent();
}

/// The size is known only at the launch, so the kernel starts with a choice between two copies of itself.
void add_copy_for_whole_sub_groups(Function& kernel, const target_info& gpu) {
  const llvm::SmallVector<CallInst*> queries = calls_with(kernel, assembly_role::none_short);
  if (queries.empty()) return;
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
  llvm::Value* const no_sub_group_is_short =
      builder.CreateIsNull(builder.CreateAnd(gpu.work_group_size(builder), gpu.sub_group_size - 1));
  builder.CreateCondBr(no_sub_group_is_short, llvm::cast<BasicBlock>(copy_of[general]), general);
  for (CallInst* const query : queries) answer(*llvm::cast<CallInst>(copy_of[query]), true);
}

void answer_in_kernel(Function& kernel, const target_info& gpu) {
  const uniformity uniform(kernel, gpu);
  const auto is_uniform = [&](const CallInst* call) { return uniform.contains(*call->getParent()); };
  // A vote or two is not worth a copy.
  const bool repeats_collective = llvm::any_of(
      calls_with(kernel, {assembly_role::order, assembly_role::all_come}), [&](const CallInst* call) {
        return is_uniform(call) && uniform.loops().getLoopFor(call->getParent()) != nullptr;
      });
  for (CallInst* const query : calls_with(kernel, assembly_role::all_come)) answer(*query, is_uniform(query));
  for (CallInst* const query : calls_with(kernel, assembly_role::in_step))
    answer(*query, is_uniform(query) && !uniform.may_spin());
  if (repeats_collective && kernel.getInstructionCount() <= largest_copied_kernel)
    add_copy_for_whole_sub_groups(kernel, gpu);
}

}  // namespace

void answer_proof_queries(llvm::Module& module, const target_info& gpu) {
  constexpr assembly_role queries[] = {assembly_role::all_come, assembly_role::in_step,
                                       assembly_role::none_short};
  for (Function& function : module) {
    if (function.hasKernelCallingConv() && !calls_with(function, queries).empty())
      answer_in_kernel(function, gpu);
    for (CallInst* const query : calls_with(function, queries)) answer(*query, false);
  }
}

}  // namespace cohort::plugin::gpu
