// clang will not combine the two sanitizers, so kernels get both here. MemorySanitizer's form for operating
// systems asks the runtime where each shadow is, and so needs no shadow of the host's memory.
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Instrumentation/MemorySanitizer.h>
#include <llvm/Transforms/Instrumentation/ThreadSanitizer.h>

#include "check/passes.hpp"
#include "check/uses.hpp"
#include "common/calls.hpp"

namespace cohort::plugin::check {
namespace {

using namespace llvm;

/// Another file may have an inline function of that name with no instrumentation, which the linker could
/// choose.
void keep_apart(Function& function) {
  if (!function.hasLinkOnceLinkage()) return;
  function.setName(function.getName() + ".checked");
  if (function.hasComdat()) function.setComdat(function.getParent()->getOrInsertComdat(function.getName()));
}

/// A `noundef` argument or result is checked, and any other has its shadow handed on. That needs
/// instrumentation on both sides, which the runtime and other files may lack.
void let_undefined_values_pass(Function& function) {
  if (!function.isDiscardableIfUnused() || is_pointed_to(function)) return;
  const auto strip = [&](auto& holder) {
    holder.removeRetAttr(Attribute::NoUndef);
    for (unsigned i = 0; i < function.arg_size(); ++i) holder.removeParamAttr(i, Attribute::NoUndef);
  };
  strip(function);
  for (User* const user : function.users()) {
    if (auto* const call = dyn_cast<CallBase>(user)) strip(*call);
  }
}

/// What is computed from a value that has been reported counts as defined, so that one fault is one report.
void check_once(CallInst& use, const DominatorTree& dominators) {
  use.addParamAttr(0, Attribute::NoUndef);
  Value* const value = use.getArgOperand(0);
  Value* const checked = IRBuilder<>(use.getNextNode()).CreateFreeze(value);
  value->replaceUsesWithIf(checked, [&](const Use& later) {
    return later.getUser() != checked && dominators.dominates(cast<Instruction>(checked), later);
  });
}

bool needs_no_shadow(const Instruction& step) {
  if (const Value* const address = getLoadStorePointerOperand(&step)) return is_in_global(*address);
  const Function* const callee = callee_of(step);
  return callee != nullptr && callee->getName().starts_with("__tsan_") &&
         !callee->getName().starts_with("__tsan_atomic");
}

void prepare_for_shadows(Function& function) {
  for (Instruction& each : instructions(function)) {
    if (needs_no_shadow(each)) each.setNoSanitizeMetadata();
    const Function* const callee = callee_of(each);
    if (callee == nullptr || !callee->getName().starts_with("__tsan_atomic")) continue;
    auto& atomic = cast<CallBase>(each);
    for (unsigned i = 0; i < atomic.arg_size(); ++i) atomic.addParamAttr(i, Attribute::NoUndef);
  }
  function.addFnAttr(Attribute::SanitizeMemory);
}

/// The pass takes every function that does not forbid it.
void add_shadows(Module& module, const SetVector<Function*>& chosen, ModuleAnalysisManager& analyses) {
  SmallVector<Function*> others;
  for (Function& each : module) {
    if (!chosen.contains(&each) && !each.hasFnAttribute(Attribute::DisableSanitizerInstrumentation))
      others.push_back(&each);
  }
  for (Function* const each : others) each->addFnAttr(Attribute::DisableSanitizerInstrumentation);
  analyses.invalidate(module, PreservedAnalyses::none());
  MemorySanitizerPass({/*TrackOrigins=*/2, /*Recover=*/true, /*Kernel=*/true, /*EagerChecks=*/true})
      .run(module, analyses);
  for (Function* const each : others) each->removeFnAttr(Attribute::DisableSanitizerInstrumentation);
}

/// The copies that are left are of shadows. As calls, they would reach the hook of memcpy.
void inline_copies(Function& function) {
  for (Instruction& each : instructions(function)) {
    auto* const copy = dyn_cast<MemIntrinsic>(&each);
    if (copy == nullptr || isa<MemMoveInst>(copy)) continue;
    SmallVector<Type*> types;
    Intrinsic::getIntrinsicSignature(copy->getCalledFunction(), types);
    const Intrinsic::ID form = isa<MemSetInst>(copy) ? Intrinsic::memset_inline : Intrinsic::memcpy_inline;
    copy->setCalledFunction(Intrinsic::getOrInsertDeclaration(function.getParent(), form, types));
  }
}

}  // namespace

PreservedAnalyses follow_values(Module& module, ModuleAnalysisManager& analyses, const pipeline_settings&) {
  drop_needless_uses(module);
  SetVector<Function*> chosen = kernel_code(module);
  // These are left as they would be under --races. The shadow of `...` is in memory that host threads share.
  chosen.remove_if([](const Function* each) {
    return each->isVarArg() || !each->hasFnAttribute(Attribute::SanitizeThread);
  });

  if (!chosen.empty()) {
    DenseMap<const Function*, DominatorTree> dominators;
    for (CallInst* const use : marked_uses(module))
      check_once(*use, dominators.try_emplace(use->getFunction(), *use->getFunction()).first->second);
    analyses.invalidate(module, PreservedAnalyses::none());
    for (Function* const each : chosen) {
      keep_apart(*each);
      let_undefined_values_pass(*each);
      ThreadSanitizerPass().run(*each, function_analyses(module, analyses));
      prepare_for_shadows(*each);
    }
    add_shadows(module, chosen, analyses);
    for (Function* const each : chosen) {
      inline_copies(*each);
      each->addFnAttr(Attribute::DisableSanitizerInstrumentation);  // clang's ThreadSanitizer comes next.
    }
  }
  for (CallInst* const use : marked_uses(module)) use->eraseFromParent();
  return PreservedAnalyses::none();
}

}  // namespace cohort::plugin::check
