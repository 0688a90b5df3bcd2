#include "gpu/memory_use.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "common/roles.hpp"

namespace cohort::plugin::gpu {

llvm::SmallVector<const llvm::Value*> global_origins(const llvm::Value& address) {
  llvm::SmallVector<const llvm::Value*> origins;
  llvm::getUnderlyingObjects(&address, origins, nullptr, 0);
  llvm::erase_if(origins, [](const llvm::Value* origin) {
    const auto* const parameter = llvm::dyn_cast<llvm::Argument>(origin);
    return llvm::isa<llvm::AllocaInst, llvm::GlobalVariable, llvm::UndefValue>(origin) ||
           (parameter != nullptr && parameter->hasByValAttr());
  });
  return origins;
}

bool has_effect_on_memory(const llvm::Instruction& instruction) {
  if (!instruction.mayWriteToMemory() || is_known_to_avoid_memory(instruction) ||
      llvm::is_contained(
          {assembly_role::group_barrier, assembly_role::cluster_barrier, assembly_role::async_copy},
          assembly_role_of(instruction)))
    return false;
  const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr) return true;
  const auto* const intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(call);
  return !call->doesNotReturn() && !call->onlyAccessesInaccessibleMemory() &&
         (intrinsic == nullptr || !intrinsic->isAssumeLikeIntrinsic());
}

const llvm::Value* written_address(const llvm::Instruction& instruction) {
  if (const auto* const block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) return block->getRawDest();
  if (assembly_role_of(instruction) == assembly_role::atomic) return instruction.getOperand(0);
  return llvm::getLoadStorePointerOperand(&instruction);
}

bool may_write_global_memory(const llvm::Instruction& instruction) {
  if (!has_effect_on_memory(instruction)) return false;
  const llvm::Value* const address = written_address(instruction);
  return address == nullptr || may_be_global(*address);
}

}  // namespace cohort::plugin::gpu
