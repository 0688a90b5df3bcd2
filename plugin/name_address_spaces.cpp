// LLVM finds the address space of loads and stores, but cannot see into assembly. An atomic on a generic
// address is slower in local memory, and in global memory has to wait for an answer that nobody wants.
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "assembly_roles.hpp"
#include "passes.hpp"

namespace cohort::plugin {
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
  return object->getType()->getPointerAddressSpace();
}

unsigned space_of(const llvm::Value* address) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(address, objects);
  const auto spaces = llvm::map_to_vector(objects, space_of_object);
  return !spaces.empty() && llvm::all_equal(spaces) ? spaces.front() : ADDRESS_SPACE_GENERIC;
}

/// The address is the first operand, and the space follows the instruction's name.
void name_space(llvm::CallInst& atomic) {
  if (atomic.getArgOperand(0)->getType()->getPointerAddressSpace() != ADDRESS_SPACE_GENERIC) return;
  const unsigned space = space_of(atomic.getArgOperand(0));
  if (space != ADDRESS_SPACE_GLOBAL && space != ADDRESS_SPACE_SHARED) return;
  const auto& generic = *llvm::cast<llvm::InlineAsm>(atomic.getCalledOperand());
  std::string text(generic.getAsmString());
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

void name_address_spaces(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::CallInst* const atomic : calls_with(function, role::atomic)) name_space(*atomic);
  }
}

}  // namespace cohort::plugin
