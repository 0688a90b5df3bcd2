// LLVM finds the address space of loads and stores, but cannot see into assembly. An atomic on a generic
// address is slower in local memory, and in global memory has to wait for an answer that nobody wants.
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include <cassert>

#include "common/calls.hpp"
#include "common/roles.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

using namespace llvm::NVPTXAS;

/// A pointer that a kernel was given, and cannot have changed, is to global memory.
unsigned space_of_object(const llvm::Value* object) {
  if (const auto* const load = llvm::dyn_cast<llvm::LoadInst>(object)) {
    const auto* const parameter =
        llvm::dyn_cast<llvm::Argument>(llvm::getUnderlyingObject(load->getPointerOperand()));
    if (parameter != nullptr && parameter->getParent()->hasKernelCallingConv() && parameter->hasByValAttr() &&
        parameter->onlyReadsMemory()) {
      return ADDRESS_SPACE_GLOBAL;
    }
  }
  if (llvm::isa<llvm::AllocaInst>(object)) return ADDRESS_SPACE_LOCAL;
  return object->getType()->getPointerAddressSpace();
}

unsigned space_of(const llvm::Value* address) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(address, objects);
  const auto spaces = llvm::map_to_vector(objects, space_of_object);
  return !spaces.empty() && llvm::all_equal(spaces) ? spaces.front() : ADDRESS_SPACE_GENERIC;
}

bool is_constant(const llvm::Value* address) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(address, objects);
  return llvm::all_of(objects, [](const llvm::Value* object) {
    const auto* const variable = llvm::dyn_cast<llvm::GlobalVariable>(object);
    return variable != nullptr && variable->isConstant();
  });
}

/// A parameter whose address goes anywhere is copied to private memory. The first is the launch_info, which
/// no atomic uses.
bool is_kernel_without_private_memory(const llvm::Function& function) {
  const auto is_copied = [](const llvm::Argument& each) {
    return each.hasByValAttr() && !(each.hasNoCaptureAttr() && each.onlyReadsMemory());
  };
  return function.hasKernelCallingConv() && llvm::none_of(llvm::drop_begin(function.args()), is_copied) &&
         llvm::none_of(llvm::instructions(function), llvm::IsaPred<llvm::AllocaInst>);
}

/// The address is the first operand, and the space follows the instruction's name.
void name_space(llvm::CallInst& atomic) {
  if (atomic.getArgOperand(0)->getType()->getPointerAddressSpace() != ADDRESS_SPACE_GENERIC) return;
  const unsigned space = space_of(atomic.getArgOperand(0));
  if (space != ADDRESS_SPACE_GLOBAL && space != ADDRESS_SPACE_SHARED) return;
  const auto& generic = *llvm::cast<llvm::InlineAsm>(atomic.getCalledOperand());
  std::string text(generic.getAsmString());
  assert(generic.getAsmString().count(';') == 1 && generic.getAsmString().contains('.') &&
         "an atomic is one instruction");
  text.insert(text.find('.'), space == ADDRESS_SPACE_GLOBAL ? ".global" : ".shared");

  llvm::IRBuilder<> builder(&atomic);
  llvm::SmallVector<llvm::Value*> operands(atomic.args());
  operands[0] = builder.CreateAddrSpaceCast(operands[0], builder.getPtrTy(space));
  llvm::SmallVector<llvm::Type*> types(generic.getFunctionType()->params());
  types[0] = operands[0]->getType();
  auto* const type = llvm::FunctionType::get(atomic.getType(), types, false);
  llvm::CallInst* const named =
      builder.CreateCall(llvm::InlineAsm::get(type, text, generic.getConstraintString(), true), operands);
  named->setAttributes(atomic.getAttributes());
  atomic.replaceAllUsesWith(named);
  atomic.eraseFromParent();
}

}  // namespace

void answer_private_tests(llvm::Module& module) {
  llvm::Function* const test =
      llvm::Intrinsic::getDeclarationIfExists(&module, llvm::Intrinsic::nvvm_isspacep_local);
  if (test == nullptr) return;
  llvm::DenseMap<const llvm::Function*, bool> lacks_private_memory;
  for (llvm::CallInst* const call : calls_of(*test)) {
    const auto [lacks, is_new] = lacks_private_memory.try_emplace(call->getFunction());
    if (is_new) lacks->second = is_kernel_without_private_memory(*call->getFunction());
    const unsigned space = space_of(call->getArgOperand(0));
    const bool is_other = space == ADDRESS_SPACE_GLOBAL || space == ADDRESS_SPACE_SHARED || lacks->second;
    if (space != ADDRESS_SPACE_LOCAL && !is_other) continue;
    call->replaceAllUsesWith(llvm::ConstantInt::getBool(call->getType(), !is_other));
    call->eraseFromParent();
  }
}

void name_address_spaces(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::CallInst* const atomic : calls_with(function, assembly_role::atomic)) name_space(*atomic);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      // The back end crashes when it takes such a load through the read-only cache.
      auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
      if (load != nullptr && load->isAtomic() && is_constant(load->getPointerOperand()))
        load->setAtomic(llvm::AtomicOrdering::NotAtomic);
    }
  }
}

}  // namespace cohort::plugin::gpu::nvptx
