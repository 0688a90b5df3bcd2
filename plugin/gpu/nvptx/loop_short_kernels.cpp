// A short kernel over a long range ends a block faster than a GPU can start one. So such a kernel may be
// given fewer blocks than work-groups: each block then goes on to the work-group that is one grid further.
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include <cohort/abi.hpp>

#include "common/roles.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

/// In a longer kernel a block's start is lost in its work, and a loop around it would only cost registers.
constexpr unsigned longest_looped_kernel = 100;

/// A work-item that meets no other cannot tell which thread runs it, or what else that thread has run.
bool involves_others(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr || assembly_role_of(*call) == assembly_role::range_start) return false;
  return !llvm::isa<llvm::IntrinsicInst>(call) || call->isConvergent();
}

bool is_short_and_alone(const llvm::Function& kernel) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> back_edges;
  llvm::FindFunctionBackedges(kernel, back_edges);
  return back_edges.empty() && kernel.getInstructionCount() <= longest_looped_kernel &&
         llvm::none_of(llvm::instructions(kernel), involves_others);
}

/// `groups` counts the work-groups that the grid stands for, and is known in the entry block.
void add_loop(llvm::Function& kernel, llvm::Value* groups) {
  llvm::SmallVector<llvm::ReturnInst*> returns;
  llvm::SmallVector<llvm::IntrinsicInst*> group_ids;
  llvm::SmallVector<llvm::IntrinsicInst*> group_counts;
  for (llvm::Instruction& each : llvm::instructions(kernel)) {
    if (auto* const end = llvm::dyn_cast<llvm::ReturnInst>(&each)) returns.push_back(end);
    auto* const read = llvm::dyn_cast<llvm::IntrinsicInst>(&each);
    if (read == nullptr) continue;
    if (read->getIntrinsicID() == llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_x) group_ids.push_back(read);
    if (read->getIntrinsicID() == llvm::Intrinsic::nvvm_read_ptx_sreg_nctaid_x) group_counts.push_back(read);
  }

  llvm::BasicBlock& entry = kernel.getEntryBlock();
  llvm::BasicBlock* const body = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  llvm::IRBuilder<> builder(entry.getTerminator());
  llvm::Value* const first = builder.CreateIntrinsic(llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_x, {});
  builder.SetInsertPoint(body, body->begin());
  llvm::PHINode* const group = builder.CreatePHI(builder.getInt32Ty(), 2);

  auto* const latch = llvm::BasicBlock::Create(kernel.getContext(), "", &kernel);
  auto* const end = llvm::BasicBlock::Create(kernel.getContext(), "", &kernel);
  llvm::IRBuilder<>(end).CreateRetVoid();
  builder.SetInsertPoint(latch);
  llvm::Value* const next =
      builder.CreateNUWAdd(group, builder.CreateIntrinsic(llvm::Intrinsic::nvvm_read_ptx_sreg_nctaid_x, {}));
  builder.CreateCondBr(builder.CreateICmpULT(next, groups), body, end);
  group->addIncoming(first, &entry);
  group->addIncoming(next, latch);

  for (llvm::ReturnInst* const each : returns) {
    llvm::IRBuilder<>(each).CreateBr(latch);
    each->eraseFromParent();
  }
  for (llvm::IntrinsicInst* const read : group_ids) read->replaceAllUsesWith(group);
  for (llvm::IntrinsicInst* const read : group_counts) read->replaceAllUsesWith(groups);
}

/// The runtime looks for this variable.
void mark_as_looping(llvm::Function& kernel) {
  llvm::Constant* const one = llvm::ConstantInt::get(llvm::Type::getInt8Ty(kernel.getContext()), 1);
  kernel.getParent()->insertGlobalVariable(
      new llvm::GlobalVariable(one->getType(), false, llvm::GlobalValue::ExternalLinkage, one,
                               kernel.getName() + target::looping_kernel_suffix,
                               llvm::GlobalValue::NotThreadLocal, llvm::NVPTXAS::ADDRESS_SPACE_GLOBAL));
}

}  // namespace

void loop_short_kernels(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::CallInst* const start : calls_with(function, assembly_role::range_start)) {
      if (function.hasKernelCallingConv() && start->getParent()->isEntryBlock() &&
          is_short_and_alone(function)) {
        add_loop(function, start->getArgOperand(0));
        mark_as_looping(function);
      }
      start->eraseFromParent();
    }
  }
}

}  // namespace cohort::plugin::gpu::nvptx
