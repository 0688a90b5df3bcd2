// std::atomic, std::atomic_ref and the __atomic built-ins, made to work as Cohort's own atomics do.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "common/roles.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;
using llvm::Instruction;
using llvm::StringRef;

/// Without its size. Empty if the back end makes a loop of it, which has the right order and scope.
StringRef ptx_operation(const AtomicRMWInst& update) {
  switch (update.getOperation()) {
    case AtomicRMWInst::Xchg: return "exch.b";
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub: return "add.u";
    case AtomicRMWInst::And: return "and.b";
    case AtomicRMWInst::Or: return "or.b";
    case AtomicRMWInst::Xor: return "xor.b";
    case AtomicRMWInst::Max: return "max.s";
    case AtomicRMWInst::Min: return "min.s";
    case AtomicRMWInst::UMax: return "max.u";
    case AtomicRMWInst::UMin: return "min.u";
    case AtomicRMWInst::FAdd: return "add.f";
    default: return {};
  }
}

StringRef ptx_order(AtomicOrdering order) {
  if (order == AtomicOrdering::Acquire) return "acquire";
  if (order == AtomicOrdering::Release) return "release";
  return llvm::isStrongerThanMonotonic(order) ? "acq_rel" : "relaxed";
}

/// Where LLVM 22 finds an instruction for an update, it drops the order and the scope.
void keep_order_and_scope(AtomicRMWInst& update) {
  const StringRef operation = ptx_operation(update);
  const auto bits = static_cast<unsigned>(update.getDataLayout().getTypeSizeInBits(update.getType()));
  llvm::IRBuilder<> builder(&update);
  if (operation.empty() || bits < 32) {
    // Some of the narrow ones become an update of the whole word.
    if (llvm::isReleaseOrStronger(update.getOrdering())) builder.CreateFence(update.getOrdering());
    builder.SetInsertPoint(update.getNextNode());
    if (llvm::isAcquireOrStronger(update.getOrdering())) builder.CreateFence(AtomicOrdering::Acquire);
    return;
  }
  if (update.getOrdering() == AtomicOrdering::SequentiallyConsistent)
    builder.CreateFence(update.getOrdering());
  llvm::Value* operand = builder.CreateBitOrPointerCast(update.getValOperand(), builder.getIntNTy(bits));
  if (update.getOperation() == AtomicRMWInst::Sub) operand = builder.CreateNeg(operand);
  llvm::Value* const address = builder.CreateAddrSpaceCast(update.getPointerOperand(), builder.getPtrTy());
  llvm::CallInst* const before = builder.CreateCall(
      llvm::InlineAsm::get(
          llvm::FunctionType::get(operand->getType(), {address->getType(), operand->getType()}, false),
          ("atom." + ptx_order(update.getOrdering()) + ".sys." + operation + llvm::Twine(bits) +
           " $0, [$1], $2;")
              .str(),
          bits == 32 ? "=r,l,r,~{memory}" : "=l,l,l,~{memory}", true),
      {address, operand});
  before->setDoesNotThrow();
  set_assembly_role(*before, assembly_role::atomic);
  update.replaceAllUsesWith(builder.CreateBitOrPointerCast(before, update.getType()));
  update.eraseFromParent();
}

void make_plain(Instruction& access) {
  if (auto* const load = llvm::dyn_cast<llvm::LoadInst>(&access))
    load->setAtomic(AtomicOrdering::NotAtomic);
  else if (auto* const store = llvm::dyn_cast<llvm::StoreInst>(&access))
    store->setAtomic(AtomicOrdering::NotAtomic);
  else if (auto* const update = llvm::dyn_cast<AtomicRMWInst>(&access))
    llvm::lowerAtomicRMWInst(update);
  else
    llvm::lowerAtomicCmpXchgInst(llvm::cast<llvm::AtomicCmpXchgInst>(&access));
}

/// A GPU has no atomics on a work-item's own memory, and needs none there.
void allow_private_address(Instruction& atomic) {
  llvm::Value* const address = atomic.getOperand(llvm::isa<llvm::StoreInst>(atomic) ? 1 : 0);
  if (address->getType()->getPointerAddressSpace() != 0) return;
  llvm::IRBuilder<> builder(&atomic);
  Instruction* if_private = nullptr;
  Instruction* otherwise = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(builder.CreateIntrinsic(llvm::Intrinsic::nvvm_isspacep_local, address),
                                      atomic.getIterator(), &if_private, &otherwise);
  Instruction* const plain = atomic.clone();
  plain->insertBefore(if_private->getIterator());
  if (!atomic.getType()->isVoidTy()) {
    llvm::PHINode* const result = llvm::IRBuilder<>(&atomic).CreatePHI(atomic.getType(), 2);
    atomic.replaceAllUsesWith(result);
    result->addIncoming(plain, if_private->getParent());
    result->addIncoming(&atomic, otherwise->getParent());
  }
  atomic.moveBefore(otherwise->getIterator());
  make_plain(*plain);
}

/// A signal fence binds only the compiler.
void lower_signal_fence(llvm::FenceInst& fence) {
  llvm::IRBuilder<> builder(&fence);
  builder.CreateCall(
      llvm::InlineAsm::get(llvm::FunctionType::get(builder.getVoidTy(), false), "", "~{memory}", true));
  fence.eraseFromParent();
}

}  // namespace

void lower_native_atomics(llvm::Module& module) {
  llvm::SmallVector<Instruction*> atomics;
  for (llvm::Function& function : module) {
    for (Instruction& instruction : llvm::instructions(function)) {
      if (instruction.isAtomic()) atomics.push_back(&instruction);
    }
  }
  for (Instruction* const atomic : atomics) {
    auto* const fence = llvm::dyn_cast<llvm::FenceInst>(atomic);
    if (fence != nullptr && fence->getSyncScopeID() == llvm::SyncScope::SingleThread) {
      lower_signal_fence(*fence);
      continue;
    }
    // clang's other scopes have no meaning for this back end.
    llvm::setAtomicSyncScopeID(atomic, llvm::SyncScope::System);
    if (fence != nullptr) continue;
    allow_private_address(*atomic);
    if (auto* const update = llvm::dyn_cast<AtomicRMWInst>(atomic)) keep_order_and_scope(*update);
  }
}

}  // namespace cohort::plugin::gpu::nvptx
