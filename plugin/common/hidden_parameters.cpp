#include "common/hidden_parameters.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "common/calls.hpp"

namespace cohort::plugin {
namespace {

llvm::AttributeList with_gap_at(unsigned place, std::size_t size, const llvm::CallBase& call) {
  const llvm::AttributeList old = call.getAttributes();
  llvm::SmallVector<llvm::AttributeSet> of_arguments;
  for (unsigned i = 0; i < call.arg_size(); ++i) of_arguments.push_back(old.getParamAttrs(i));
  of_arguments.insert(of_arguments.begin() + place, size, llvm::AttributeSet{});
  return llvm::AttributeList::get(call.getContext(), old.getFnAttrs(), old.getRetAttrs(), of_arguments);
}

}  // namespace

llvm::Function& copy_with_parameters(llvm::Function& original, llvm::ArrayRef<llvm::Type*> added,
                                     llvm::StringRef suffix) {
  llvm::SmallVector<llvm::Type*> parameters(original.getFunctionType()->params());
  llvm::append_range(parameters, added);
  llvm::Function* const copy = llvm::Function::Create(
      llvm::FunctionType::get(original.getReturnType(), parameters, original.isVarArg()),
      llvm::Function::ExternalLinkage, original.getName() + suffix, original.getParent());
  llvm::ValueToValueMapTy counterparts;
  for (auto [before, after] : llvm::zip(original.args(), copy->args())) counterparts[&before] = &after;
  llvm::SmallVector<llvm::ReturnInst*> returns;
  llvm::CloneFunctionInto(copy, &original, counterparts, llvm::CloneFunctionChangeType::LocalChangesOnly,
                          returns);
  copy->setLinkage(llvm::Function::InternalLinkage);
  copy->removeFnAttr(external_attribute);
  // What is added may belie what `const` and `pure` promise, and the copy's signature is not its callees'.
  copy->removeFnAttr(llvm::Attribute::Memory);
  for (llvm::Instruction& instruction : llvm::instructions(*copy)) {
    if (auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction))
      call->setTailCallKind(llvm::CallInst::TCK_None);
  }
  return *copy;
}

void redirect(llvm::CallBase& call, llvm::Function& copy, llvm::ArrayRef<llvm::Value*> added) {
  const unsigned place = call.getFunctionType()->getNumParams();
  llvm::SmallVector<llvm::Value*> arguments(call.args());
  arguments.insert(arguments.begin() + place, added.begin(), added.end());
  llvm::IRBuilder<> builder(&call);
  llvm::CallBase* replacement = nullptr;
  if (const auto* const invoke = llvm::dyn_cast<llvm::InvokeInst>(&call)) {
    replacement = builder.CreateInvoke(&copy, invoke->getNormalDest(), invoke->getUnwindDest(), arguments);
  } else {
    replacement = builder.CreateCall(&copy, arguments);
  }
  replacement->setAttributes(with_gap_at(place, added.size(), call));
  replacement->removeFnAttr(llvm::Attribute::Memory);
  replacement->setCallingConv(call.getCallingConv());
  replacement->copyMetadata(call);
  call.replaceAllUsesWith(replacement);
  call.eraseFromParent();
}

void replace_call(llvm::CallBase& query, llvm::Value& answer) {
  query.replaceAllUsesWith(&answer);
  auto* const invoke = llvm::dyn_cast<llvm::InvokeInst>(&query);
  (invoke != nullptr ? llvm::changeToCall(invoke) : &query)->eraseFromParent();
}

void erase_if_unused(llvm::ArrayRef<llvm::Function*> functions) {
  const auto erase = [](llvm::Function*& function) {
    if (function == nullptr || !function->use_empty() || !function->isDiscardableIfUnused()) return false;
    std::exchange(function, nullptr)->eraseFromParent();
    return true;
  };
  auto left = llvm::to_vector(llvm::reverse(functions));
  while (llvm::count_if(left, erase) != 0) {
  }
}

}  // namespace cohort::plugin
