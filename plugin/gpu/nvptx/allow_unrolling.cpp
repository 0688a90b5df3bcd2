// LLVM will not unroll a loop of unknown length that has a collective in it, because lanes could end up in
// different copies. Since Volta, a collective that names its members finds them in any copy, and nvcc does
// unroll. So those calls lose their mark for the late loop passes, and have it back for the back end.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "common/roles.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

constexpr assembly_role naming_members[] = {assembly_role::pinned, assembly_role::lanes,
                                            assembly_role::lane_barrier, assembly_role::order,
                                            assembly_role::cluster_barrier};

/// LLVM stops at eight copies, which leaves the counting a noticeable part of a loop this small.
void unroll_further_if_tiny(llvm::Loop& loop) {
  const auto is_work = [](const llvm::Instruction& each) {
    return !llvm::isa<llvm::PHINode, llvm::CastInst>(each);
  };
  if (loop.getNumBlocks() == 1 && llvm::count_if(*loop.getHeader(), is_work) <= 8 &&
      llvm::hasUnrollTransformation(&loop) == llvm::TM_Unspecified) {
    llvm::addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", 16);
  }
}

}  // namespace

void allow_unrolling(llvm::Module& module) {
  for (llvm::Function& function : module) {
    const llvm::SmallVector<llvm::CallInst*> calls = calls_with(function, naming_members);
    if (calls.empty()) continue;
    const llvm::LoopInfo loops{llvm::DominatorTree(function)};
    for (llvm::CallInst* const call : calls) {
      call->setNotConvergent();
      if (llvm::Loop* const loop = loops.getLoopFor(call->getParent())) unroll_further_if_tiny(*loop);
    }
  }
}

void end_unrolling(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::CallInst* const call : calls_with(function, naming_members)) call->setConvergent();
  }
}

}  // namespace cohort::plugin::gpu::nvptx
