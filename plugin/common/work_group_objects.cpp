#include "common/work_group_objects.hpp"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "common/passes.hpp"
#include "common/shared_name.hpp"

namespace cohort::plugin {
namespace {

bool is_work_group_object(const llvm::Type* type) {
  static const std::string name = ("struct.cohort::target::" + COHORT_SHARED_NAME(work_group_object)).str();
  const auto* const record = llvm::dyn_cast<llvm::StructType>(type);
  return record != nullptr && record->hasName() && record->getName().starts_with(name);
}

bool holds_work_group_object(const llvm::Type* type) {
  return is_work_group_object(type) || llvm::any_of(type->subtypes(), holds_work_group_object);
}

/// Every file that has an inline function must come to the same variable.
void replace_by_static(llvm::AllocaInst& variable, unsigned number) {
  llvm::Function& owner = *variable.getFunction();
  llvm::Module& module = *owner.getParent();
  const bool is_shared = owner.isWeakForLinker() || owner.hasAvailableExternallyLinkage();
  auto* const replacement = new llvm::GlobalVariable(
      module, variable.getAllocatedType(), false,
      is_shared ? llvm::GlobalValue::LinkOnceODRLinkage : llvm::GlobalValue::InternalLinkage,
      llvm::Constant::getNullValue(variable.getAllocatedType()),
      owner.getName() + ".local." + llvm::Twine(number));
  replacement->setAlignment(variable.getAlign());
  if (is_shared) {
    replacement->setVisibility(owner.getVisibility());
    replacement->setComdat(module.getOrInsertComdat(replacement->getName()));
  }
  // Only an initialiser writes to the variable itself, and every work-item would run it.
  for (llvm::User* const user : llvm::to_vector(variable.users())) {
    const auto* const store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (llvm::isa<llvm::LifetimeIntrinsic, llvm::MemIntrinsic>(user) ||
        (store != nullptr && store->getPointerOperand() == &variable))
      llvm::cast<llvm::Instruction>(user)->eraseFromParent();
  }
  variable.replaceAllUsesWith(replacement);
  variable.eraseFromParent();
}

constexpr const char* misplaced_member =
    "a work_group_static is a member of a class. Make that member static";

}  // namespace

bool is_per_work_group(const llvm::Type& type) {
  if (type.isArrayTy()) return is_per_work_group(*type.getArrayElementType());
  return llvm::any_of(type.subtypes(), is_work_group_object);
}

void make_work_group_objects_static(llvm::Module& module) {
  if (llvm::none_of(module.getIdentifiedStructTypes(), is_work_group_object)) return;
  for (const llvm::GlobalVariable& each : module.globals()) {
    if (!is_per_work_group(*each.getValueType()) && holds_work_group_object(each.getValueType()))
      module.getContext().emitError(misplaced_member);
  }
  for (llvm::Function& function : module) {
    llvm::SmallVector<llvm::AllocaInst*> found;
    for (llvm::Instruction& each : llvm::instructions(function)) {
      auto* const variable = llvm::dyn_cast<llvm::AllocaInst>(&each);
      if (variable == nullptr || !holds_work_group_object(variable->getAllocatedType())) continue;
      if (is_per_work_group(*variable->getAllocatedType())) {
        found.push_back(variable);
      } else {
        module.getContext().diagnose(llvm::DiagnosticInfoUnsupported(function, misplaced_member));
      }
    }
    for (const auto [number, variable] : llvm::enumerate(found))
      replace_by_static(*variable, static_cast<unsigned>(number));
  }
}

}  // namespace cohort::plugin
