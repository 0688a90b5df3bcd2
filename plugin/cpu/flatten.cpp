// Inlines a kernel's whole call tree into one function, callees first and simplifying on the way.
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "cpu/markers.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

// In instructions. A larger helper stays a call for each lane if it can, and a larger kernel stays on fibers.
constexpr unsigned largest_helper = 2000;
constexpr unsigned largest_kernel = 40000;

void prepare(Function& copy) {
  copy.setLinkage(GlobalValue::InternalLinkage);
  copy.setComdat(nullptr);
  copy.removeFnAttr(Attribute::OptimizeNone);
  copy.removeFnAttr(Attribute::AlwaysInline);
  // Inlined, this would add fused multiply-adds that fibers do not have.
  copy.addFnAttr(Attribute::NoInline);
  // Across a collective, other work-items do touch what a `restrict` pointer points to.
  for (Argument& each : copy.args()) each.removeAttr(Attribute::NoAlias);
  answer(marker::is_vector_code, 1, copy);
  for (BasicBlock& block : copy) {
    // A kernel that could throw fails the legality check.
    if (auto* const invoke = dyn_cast<InvokeInst>(block.getTerminator())) changeToCall(invoke);
    for (Instruction& each : block) {
      each.dropDbgRecords();
      each.setMetadata(LLVMContext::MD_DIAssignID, nullptr);
      if (auto* const call = dyn_cast<CallInst>(&each)) call->setTailCallKind(CallInst::TCK_None);
    }
  }
  removeUnreachableBlocks(copy);
  copy.setPersonalityFn(nullptr);
}

bool reads_guard_of_static(const Instruction& instruction) {
  const auto* const load = dyn_cast<LoadInst>(&instruction);
  return load != nullptr && load->getPointerOperand()->getName().starts_with("_ZGV");
}

bool needs_inlining(const Function& copy) {
  return any_of(instructions(copy), [](const Instruction& each) {
    return (may_poll(each) && !reads_guard_of_static(each)) ||
           (marker_of(&each) != marker::none && marker_of(&each) != marker::constant);
  });
}

/// Lanes in step would each wait for the others to initialise a static variable.
bool is_better_called(const Function& copy) {
  return (copy.getInstructionCount() > largest_helper || any_of(instructions(copy), reads_guard_of_static)) &&
         !needs_inlining(copy);
}

std::vector<CallBase*> direct_calls(Function& function) {
  std::vector<CallBase*> calls;
  for (Instruction& each : instructions(function)) {
    auto* const call = dyn_cast<CallBase>(&each);
    if (call != nullptr && call->getCalledFunction() != nullptr &&
        !call->getCalledFunction()->isDeclaration())
      calls.push_back(call);
  }
  return calls;
}

}  // namespace

flattener::~flattener() {
  for (Function* const copy : reverse(callees_first_)) {
    copy->use_empty() ? passes_.erase(*copy) : look_through(marker::constant, *copy);
  }
}

Function* flattener::copy_of(Function& original) {
  if (original.isInterposable() || original.isVarArg()) return nullptr;
  if (const auto [known, is_new] = copies_.try_emplace(&original); !is_new) {
    if (known->second == nullptr) is_recursive_.insert(&original);
    return known->second;
  }
  ValueToValueMapTy map;
  Function* const copy = CloneFunction(&original, map);
  prepare(*copy);
  // Questions such as is_checked() go first, so that what they rule out is never copied.
  for (CallBase* const call : direct_calls(*copy)) {
    if (call->arg_empty() && call->getType()->isIntegerTy(1)) inline_call(*call);
  }
  removeUnreachableBlocks(*copy);
  inline_calls(*copy);
  passes_.run(optimiser::stage::after_inlining, *copy);
  is_copy_.insert(copy);
  callees_first_.push_back(copy);
  return copies_[&original] = copy;
}

bool flattener::inline_calls(Function& function) {
  bool has_inlined = false;
  for (CallBase* const call : direct_calls(function)) has_inlined |= inline_call(*call);
  return has_inlined;
}

bool flattener::inline_call(CallBase& call) {
  Function& original = *call.getCalledFunction();
  Function* const copy = is_copy(original) || is_recursive(original) ? nullptr : copy_of(original);
  if (copy == nullptr) return false;
  const Function& caller = *call.getFunction();
  const unsigned size = copy->getInstructionCount();
  const bool stays_a_call =
      marker_of(original) == marker::in_turn || is_better_called(*copy) ||
      copy->getFnAttribute("target-features") != caller.getFnAttribute("target-features");
  if (!stays_a_call && size > 100 && caller.getInstructionCount() + size > largest_kernel) return false;
  call.setCalledFunction(copy);
  for (unsigned i = 0; i < call.arg_size(); ++i) call.removeParamAttr(i, Attribute::NoAlias);
  call.removeFnAttr(Attribute::AlwaysInline);
  InlineFunctionInfo unused;
  return !stays_a_call && InlineFunction(call, unused).isSuccess();
}

}  // namespace cohort::plugin::cpu
