// Lanes that recurse to different depths, or that spin, may return from a call apart. ptxas overlooks that in
// two ways, and leaves the wait out of the barriers and shuffles that follow:
//  - It assumes that lanes leave a recursive function together, unless that may sleep.
//  - It tests once for all the collectives of a block whether their lanes are together, even across a call.
// A sleep behind a branch that is never taken mends both.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "common/calls.hpp"
#include "common/roles.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

void add_untaken_sleep(llvm::BasicBlock::iterator before) {
  llvm::IRBuilder<> builder(&*before);
  llvm::CallInst* const sleep =
      builder.CreateCall(llvm::InlineAsm::get(llvm::FunctionType::get(builder.getVoidTy(), false),
                                              "{ .reg .pred p; .reg .s32 n; mov.u32 n, %dynamic_smem_size; "
                                              "setp.lt.s32 p, n, 0; @p nanosleep.u32 0; }",
                                              "", true));
  set_assembly_role(*sleep, assembly_role::pinned);
}

bool is_real_call(const llvm::CallInst& call) {
  return !call.isInlineAsm() && call.getIntrinsicID() == llvm::Intrinsic::not_intrinsic;
}

bool may_be_collective(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && !is_real_call(*call) && (call->isInlineAsm() || call->isConvergent());
}

}  // namespace

void admit_divergent_calls(llvm::Module& module) {
  // clang calls every function of a SYCL device `norecurse`, so that attribute tells nothing.
  const llvm::SetVector<llvm::Function*> recursive = recursive_functions(module);
  llvm::SetVector<llvm::Function*> may_recurse = recursive;
  for (std::size_t i = 0; i < may_recurse.size(); ++i) add_callers(*may_recurse[i], may_recurse);
  const auto may_part_lanes = [&](const llvm::CallInst& call) {
    return is_real_call(call) && !call.doesNotReturn() &&
           (!call.hasFnAttr(llvm::Attribute::NoSync) || may_recurse.contains(callee_of(call)));
  };

  for (llvm::Function& function : module) {
    if (llvm::none_of(llvm::instructions(function), may_be_collective)) continue;
    for (llvm::Instruction& each : llvm::instructions(function)) {
      const auto* const call = llvm::dyn_cast<llvm::CallInst>(&each);
      if (call != nullptr && may_part_lanes(*call)) add_untaken_sleep(std::next(each.getIterator()));
    }
  }
  for (llvm::Function* const each : recursive) add_untaken_sleep(each->front().getFirstNonPHIOrDbgOrAlloca());
}

}  // namespace cohort::plugin::gpu::nvptx
