// Vector code must see every collective, and every question about which work-item is running.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>

#include "cpu/markers.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

bool is_harmless_intrinsic(const Function& callee) {
  return none_of(ArrayRef<StringRef>{"llvm.va_", "llvm.stack", "llvm.eh.", "llvm.coro.", "llvm.instrprof."},
                 [&](StringRef prefix) { return callee.getName().starts_with(prefix); });
}

/// Those that LLVM's own list may lack.
bool is_c_math(StringRef name) {
  static const Regex pattern(
      "^(__(mul|div)[sdx]c3|lgamma[fl]?_r|(c(abs|arg|proj|sqrt|exp|log|pow|a?(sin|cos|tan)h?)|erfc?|[lt]"
      "gamma|"
      "ll?(round|rint)|next(after|toward)|scalbl?n|sincos|[jy][01n])[fl]?)$");
  return pattern.match(name);
}

/// A function of the C library that neither throws, calls back nor waits for another work-item.
bool is_harmless_declaration(const CallBase& call, const TargetLibraryInfo& library) {
  const Function& callee = *call.getCalledFunction();
  if (callee.isIntrinsic()) return is_harmless_intrinsic(callee);
  if (is_contained({role::work_group_query, role::work_group_memory, role::refuse}, role_of(callee)))
    return true;
  if (LibFunc known{}; library.getLibFunc(callee, known))
    return callee.doesNotThrow() && !callee.getName().starts_with("__cxa") && known != LibFunc_qsort;
  return is_c_math(callee.getName()) ||
         is_contained({"__assert_fail", "abort", "sched_getcpu", "getcpu", "clock_gettime"},
                      callee.getName());
}

std::string quoted(const Function& function) { return "'" + demangle(function.getName()) + "'"; }

class legality_checker {
 public:
  legality_checker(const flattener& inliner, const TargetLibraryInfo& library)
      : inliner_(inliner), library_(library) {}

  /// `is_called` means that each lane calls the function in turn.
  maybe_bailout check(const Function& function, bool is_called) {
    if (!seen_.insert(&function).second) return {};
    for (const Instruction& each : instructions(function)) {
      if (isa<IndirectBrInst, CallBrInst>(each)) return bailout{"it has a computed goto", each.getDebugLoc()};
      if (const auto* const variable = dyn_cast<AllocaInst>(&each); variable && !variable->isStaticAlloca())
        return bailout{"it has an array whose size is not a constant", each.getDebugLoc()};
      const auto* const call = dyn_cast<CallBase>(&each);
      if (call == nullptr || call->isInlineAsm()) continue;
      if (maybe_bailout found = check(*call, is_called)) return found;
    }
    return {};
  }

 private:
  maybe_bailout check(const CallBase& call, bool is_called) {
    const auto because = [&](const std::string& why) { return bailout{why, call.getDebugLoc()}; };
    const Function* const callee = call.getCalledFunction();
    if (callee == nullptr) return because("it makes an indirect call");
    if (inliner_.is_copy(*callee)) return check(*callee, true);
    if (inliner_.is_recursive(*callee)) return because(quoted(*callee) + " is recursive");
    if (!callee->isDeclaration())
      return because("it is too large, or " + quoted(*callee) + " cannot be inlined");
    if (const marker kind = marker_of(*callee); kind != marker::none) {
      if (!is_called || kind == marker::constant) return {};
      return because("a function that cannot be inlined asks where it runs");
    }
    if (callee->getName().starts_with("__cxa_guard_"))
      return is_called ? maybe_bailout() : because("it initialises a static variable");
    if (callee->getName() == "__cxa_allocate_exception" || callee->getName().contains("__throw_"))
      return because("it may throw");
    if (is_harmless_declaration(call, library_)) return {};
    return because("it calls " + quoted(*callee) + ", which is not defined in this file");
  }

  const flattener& inliner_;
  const TargetLibraryInfo& library_;
  SmallPtrSet<const Function*, 8> seen_;
};

}  // namespace

maybe_bailout check_legality(Function& kernel, const flattener& inliner, optimiser& passes) {
  if (maybe_bailout found =
          legality_checker(inliner, passes.get<TargetLibraryAnalysis>(kernel)).check(kernel, false))
    return found;
  ReversePostOrderTraversal<const Function*> order(&kernel);
  if (containsIrreducibleCFG<const BasicBlock*>(order, passes.get<LoopAnalysis>(kernel)))
    return bailout{"it jumps into the middle of a loop"};
  return {};
}

}  // namespace cohort::plugin::cpu
