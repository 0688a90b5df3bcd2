// Each collective of lanes orders their memory. In a loop that touches none, once before the loop is enough.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "common/roles.hpp"
#include "gpu/passes.hpp"
#include "gpu/uniformity.hpp"

namespace cohort::plugin::gpu {
namespace {

using llvm::Instruction;

bool orders_every_lane(const Instruction& instruction) {
  if (assembly_role_of(instruction) != assembly_role::order) return false;
  const auto* const members = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(0));
  return members != nullptr && members->isMinusOne();
}

bool may_touch_shared_memory(const Instruction& instruction) {
  if (!instruction.mayReadOrWriteMemory() || is_known_to_avoid_memory(instruction)) return false;
  if (const auto* const intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
    return !intrinsic->isAssumeLikeIntrinsic();
  const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction);
  if (address == nullptr) return true;
  const llvm::Value* const object = llvm::getUnderlyingObject(address);
  const auto* const parameter = llvm::dyn_cast<llvm::Argument>(object);
  return !llvm::isa<llvm::AllocaInst>(object) && (parameter == nullptr || !parameter->hasByValAttr());
}

/// All lanes must come to the new place, even if none would have come to the old ones.
void hoist_from(const llvm::Loop& loop, const uniformity& uniform) {
  llvm::BasicBlock* const before = loop.getLoopPreheader();
  if (before == nullptr || !uniform.contains(*before)) return;
  llvm::SmallVector<Instruction*> orders;
  for (llvm::BasicBlock* const block : loop.blocks()) {
    for (Instruction& instruction : *block) {
      if (may_touch_shared_memory(instruction)) return;
      if (uniform.contains(*block) && orders_every_lane(instruction)) orders.push_back(&instruction);
    }
  }
  if (orders.empty()) return;
  orders.pop_back_val()->moveBefore(before->getTerminator()->getIterator());
  for (Instruction* const order : orders) order->eraseFromParent();
}

}  // namespace

void hoist_memory_order(llvm::Module& module, const target_info& gpu) {
  for (llvm::Function& kernel : module) {
    if (!kernel.hasKernelCallingConv() || calls_with(kernel, assembly_role::order).empty()) continue;
    const uniformity uniform(kernel, gpu);
    if (uniform.may_spin()) continue;
    for (const llvm::Loop* const loop : uniform.loops().getLoopsInPreorder()) hoist_from(*loop, uniform);
  }
}

}  // namespace cohort::plugin::gpu
