// Vector code must see every collective, and every question about which work-item is running.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Dominators.h>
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
  static const Regex of_complex(
      "^(__(mul|div)[sdx]c3|c(abs|arg|proj|sqrt|exp|log|pow|a?(sin|cos|tan)h?)[fl]?)$");
  static const Regex of_real(
      "^(lgamma[fl]?_r|(erfc?|[lt]gamma|ll?(round|rint)|next(after|toward)|scalbl?n|sincos|[jy][01n])[fl]?)"
      "$");
  return of_complex.match(name) || of_real.match(name);
}

/// A function of the C library that neither throws, calls back nor waits for another work-item.
bool is_harmless_declaration(const CallBase& call, const TargetLibraryInfo& library) {
  const Function& callee = *call.getCalledFunction();
  if (callee.isIntrinsic()) return is_harmless_intrinsic(callee);
  if (callee.doesNotReturn() && callee.doesNotThrow()) return true;  // Such as a failed assertion.
  if (is_contained({role::work_group_query, role::work_group_memory, role::cluster_query, role::refuse},
                   role_of(callee)))
    return true;
  if (LibFunc known{}; library.getLibFunc(callee, known))
    return callee.doesNotThrow() && !callee.getName().starts_with("__cxa") && known != LibFunc_qsort;
  return is_c_math(callee.getName()) ||
         is_contained({"__cohort_is_in_kernel", "sched_getcpu", "getcpu", "clock_gettime"}, callee.getName());
}

std::string quoted(const Function& function) { return "'" + demangle(function.getName()) + "'"; }

class legality_checker {
 public:
  legality_checker(const flattener& inliner, const TargetLibraryInfo& library)
      : inliner_(inliner), library_(library) {}

  function_list externals;

  /// For a function of which lanes call the original. Nothing has looked for waits in that.
  maybe_bailout check_original_of(const Function& copy) {
    if (any_of(instructions(copy), may_poll))
      return bailout{"a function that cannot be inlined has an atomic read"};
    return check(copy, true);
  }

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
    if (inliner_.is_recursive(*callee)) {
      const maybe_bailout found = check_original_of(*inliner_.finished_copy_of(*callee));
      return found ? because(quoted(*callee) + " is recursive, and " + found->why) : found;
    }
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
    if (role_of(*callee) == role::external) {
      externals.insert(callee);
      return {};
    }
    return because("it calls " + quoted(*callee) +
                   ", which is neither defined in this file nor SYCL_EXTERNAL");
  }

  const flattener& inliner_;
  const TargetLibraryInfo& library_;
  SmallPtrSet<const Function*, 8> seen_;
};

}  // namespace

maybe_bailout check_legality(Function& kernel, const flattener& inliner, optimiser& passes,
                             function_list& externals) {
  legality_checker checker(inliner, passes.get<TargetLibraryAnalysis>(kernel));
  if (maybe_bailout found = checker.check(kernel, false)) return found;
  externals = std::move(checker.externals);
  ReversePostOrderTraversal<const Function*> order(&kernel);
  if (containsIrreducibleCFG<const BasicBlock*>(order, passes.get<LoopAnalysis>(kernel)))
    return bailout{"it jumps into the middle of a loop"};
  return {};
}

maybe_bailout find_spin(Function& region, bool shares_worker, optimiser& passes) {
  for (const Loop* const loop : passes.get<LoopAnalysis>(region).getLoopsInPreorder()) {
    if (const Instruction* const poll =
            find_wait(*loop, passes.get<DominatorTreeAnalysis>(region), shares_worker))
      return bailout{"a loop may be waiting for another work-item", poll->getDebugLoc()};
  }
  return {};
}

bool can_run_in_turn(Function& external, flattener& inliner, optimiser& passes) {
  Function* const copy = inliner.copy_of(external);
  if (copy == nullptr) return false;
  legality_checker checker(inliner, passes.get<TargetLibraryAnalysis>(*copy));
  return !checker.check_original_of(*copy) && checker.externals.empty();
}

}  // namespace cohort::plugin::cpu
