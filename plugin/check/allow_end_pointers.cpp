// A subscript checks its index before it knows what becomes of the element. clang's code for its caller shows
// that: a reference is `dereferenceable` as an argument or a result, and `nonnull` when it is read from its
// variable.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "check/passes.hpp"
#include "common/calls.hpp"
#include "common/roles.hpp"

namespace cohort::plugin::check {
namespace {

using namespace llvm;

bool holds_reference(const Value& variable) {
  return any_of(variable.users(), [](const User* each) {
    return isa<LoadInst>(each) && cast<LoadInst>(each)->hasMetadata(LLVMContext::MD_nonnull);
  });
}

bool is_only_an_address(const Value& element) {
  return !element.use_empty() && all_of(element.uses(), [](const Use& use) {
    const User* const user = use.getUser();
    if (const auto* const store = dyn_cast<StoreInst>(user))
      return use.getOperandNo() == 0 && !holds_reference(*store->getPointerOperand());
    if (const auto* const call = dyn_cast<CallBase>(user)) {
      return !isa<IntrinsicInst>(call) && call->isArgOperand(&use) &&
             !call->isByValArgument(use.getOperandNo()) &&
             !call->paramHasAttr(use.getOperandNo(), Attribute::Dereferenceable);
    }
    if (const auto* const exit = dyn_cast<ReturnInst>(user))
      return !exit->getFunction()->hasRetAttribute(Attribute::Dereferenceable);
    // clang makes a phi for `?:`, and never one in a loop.
    if (isa<GetElementPtrInst, PHINode, SelectInst>(user)) return is_only_an_address(*user);
    return isa<ICmpInst, PtrToIntInst>(user);
  });
}

/// For `a[i][j]`, the call that gives `a[i]`. Null if `call` is the first.
CallBase* earlier_subscript(const CallBase& call) {
  Value* const object = call.getArgOperand(call.hasStructRetAttr() ? 1 : 0);
  if (!isa<AllocaInst>(object) || !object->getName().starts_with("ref.tmp")) return nullptr;
  for (User* const each : object->users()) {
    auto* const maker = dyn_cast<CallBase>(each);
    if (maker != nullptr && role_of_callee(*maker) == role::subscript && maker->hasStructRetAttr() &&
        maker->getArgOperand(0) == object)
      return maker;
  }
  return nullptr;
}

class lenient_copies {
 public:
  void redirect(CallBase& call) { call.setCalledFunction(copy_of(*callee_of(call))); }

 private:
  Function* copy_of(Function& subscript) {
    if (Function* const known = copies_.lookup(&subscript)) return known;
    ValueToValueMapTy map;
    Function* const copy = CloneFunction(&subscript, map);
    copy->setLinkage(GlobalValue::InternalLinkage);
    for (Instruction& each : instructions(*copy)) {
      if (role_of_callee(each) == role::subscript) redirect(cast<CallBase>(each));
      if (role_of_callee(each) != role::index_check) continue;
      Value* const extent = each.getOperand(1);
      each.setOperand(1, IRBuilder<>(&each).CreateAdd(extent, ConstantInt::get(extent->getType(), 1)));
    }
    return copies_[&subscript] = copy;
  }

  DenseMap<const Function*, Function*> copies_;
};

}  // namespace

void allow_end_pointers(Module& module) {
  SmallVector<CallBase*> for_addresses;
  for (Function& subscript : module) {
    if (role_of(subscript) != role::subscript || subscript.isDeclaration()) continue;
    for (User* const user : subscript.users()) {
      auto* call = dyn_cast<CallBase>(user);
      if (call == nullptr || callee_of(*call) != &subscript ||
          !call->hasRetAttr(Attribute::Dereferenceable) || !is_only_an_address(*call))
        continue;
      for (; call != nullptr; call = earlier_subscript(*call)) for_addresses.push_back(call);
    }
  }
  lenient_copies copies;
  for (CallBase* const each : for_addresses) copies.redirect(*each);
}

}  // namespace cohort::plugin::check
