// A cluster's collective orders memory, and the fence for that takes as long as all the rest. It is idle
// unless an access before one collective may conflict with another work-group's access after it.
#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "common/roles.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

using llvm::Instruction;

enum class effect { none, read, write };

/// Whether no other work-group can change it, or see it change.
bool is_unshared(const llvm::Value* address, bool maps_neighbours) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(address, objects, nullptr, 0);
  return llvm::all_of(objects, [&](const llvm::Value* object) {
    if (const auto* const parameter = llvm::dyn_cast<llvm::Argument>(object))
      return parameter->hasByValAttr();
    if (const auto* const variable = llvm::dyn_cast<llvm::GlobalVariable>(object)) {
      return variable->isConstant() ||
             (variable->getAddressSpace() == llvm::NVPTXAS::ADDRESS_SPACE_SHARED && !maps_neighbours);
    }
    return llvm::isa<llvm::AllocaInst>(object);
  });
}

effect effect_on_others(const Instruction& each, bool maps_neighbours) {
  const assembly_role role = assembly_role_of(each);
  const auto* const intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&each);
  if (!each.mayReadOrWriteMemory() || is_known_to_avoid_memory(each) ||
      role == assembly_role::group_barrier || role == assembly_role::cluster_barrier ||
      each.hasMetadata(llvm::LLVMContext::MD_invariant_load) ||
      (intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic()))
    return effect::none;
  if (role == assembly_role::async_copy) return maps_neighbours ? effect::write : effect::read;
  if (const auto* const block = llvm::dyn_cast<llvm::MemIntrinsic>(&each)) {
    if (!is_unshared(block->getRawDest(), maps_neighbours)) return effect::write;
    const auto* const copy = llvm::dyn_cast<llvm::MemTransferInst>(block);
    return copy == nullptr || is_unshared(copy->getRawSource(), maps_neighbours) ? effect::none
                                                                                 : effect::read;
  }
  const llvm::Value* const address =
      role == assembly_role::atomic ? each.getOperand(0) : llvm::getLoadStorePointerOperand(&each);
  if (address != nullptr && is_unshared(address, maps_neighbours)) return effect::none;
  return each.mayWriteToMemory() ? effect::write : effect::read;
}

bool has_something_to_order(llvm::Function& kernel, llvm::ArrayRef<llvm::CallInst*> fences) {
  llvm::df_iterator_default_set<const llvm::BasicBlock*> following;
  llvm::df_iterator_default_set<const llvm::BasicBlock*> preceding;
  for (const llvm::CallInst* const fence : fences) {
    llvm::for_each(llvm::depth_first_ext(fence->getParent(), following), [](auto*) {});
    llvm::for_each(llvm::inverse_depth_first_ext(fence->getParent(), preceding), [](auto*) {});
  }
  // Any other function, and the program's own assembly, may reach a neighbour too.
  const bool maps_neighbours = llvm::any_of(llvm::instructions(kernel), [](const Instruction& each) {
    return assembly_role_of(each) == assembly_role::neighbour ||
           (assembly_role_of(each) == assembly_role::none && llvm::isa<llvm::CallBase>(each) &&
            (!llvm::isa<llvm::IntrinsicInst>(each) || each.getType()->isPointerTy()));
  });
  effect before = effect::none;
  effect after = effect::none;
  for (const Instruction& each : llvm::instructions(kernel)) {
    const effect own = effect_on_others(each, maps_neighbours);
    const bool follows = following.contains(each.getParent());
    if (follows) after = std::max(after, own);
    if (!follows || preceding.contains(each.getParent())) before = std::max(before, own);
  }
  return std::min(before, after) != effect::none && std::max(before, after) == effect::write;
}

}  // namespace

void drop_idle_fences(llvm::Module& module) {
  for (llvm::Function& kernel : module) {
    const llvm::SmallVector<llvm::CallInst*> fences = calls_with(kernel, assembly_role::cluster_order);
    if (!kernel.hasKernelCallingConv() || fences.empty() || has_something_to_order(kernel, fences)) continue;
    for (llvm::CallInst* const fence : fences) fence->eraseFromParent();
  }
}

}  // namespace cohort::plugin::gpu::nvptx
