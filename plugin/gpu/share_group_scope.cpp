// In a hierarchical kernel that is not replicated, one thread leads, and the others run the tasks that it
// posts (target/hierarchy.hpp). A task refers to the leader's variables, which a GPU keeps where no other
// thread can reach. So all that leads to a task is inlined into the leader, whose variables then move to
// local memory.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <cassert>

#include "common/calls.hpp"
#include "common/roles.hpp"
#include "gpu/group_scope.hpp"
#include "gpu/passes.hpp"
#include "gpu/refusals.hpp"

namespace cohort::plugin::gpu {
namespace {

using llvm::AllocaInst;
using llvm::CallInst;
using llvm::Function;

using function_set = llvm::SetVector<Function*>;

template <class Instruction, class Predicate>
llvm::SmallVector<Instruction*> find_in(Function& function, const Predicate& is_wanted) {
  llvm::SmallVector<Instruction*> found;
  for (llvm::Instruction& each : llvm::instructions(function)) {
    auto* const candidate = llvm::dyn_cast<Instruction>(&each);
    if (candidate != nullptr && is_wanted(*candidate)) found.push_back(candidate);
  }
  return found;
}

llvm::SmallVector<CallInst*> calls_in(Function& caller, role callee) {
  return find_in<CallInst>(caller, [&](CallInst& call) { return role_of_callee(call) == callee; });
}

/// The functions that call `callee`, directly or not.
function_set callers_of(Function* callee) {
  function_set reached;
  if (callee == nullptr) return reached;
  reached.insert(callee);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (CallInst* const call : calls_of(*reached[i])) reached.insert(call->getFunction());
  }
  reached.remove(callee);
  return reached;
}

/// Fails on recursion, which shows as a chain of calls that does not end.
bool inline_all(Function& leader, const function_set& posters) {
  constexpr std::size_t most_calls = 4096;
  for (std::size_t inlined = 0; inlined < most_calls;) {
    const auto calls =
        find_in<CallInst>(leader, [&](CallInst& call) { return posters.contains(call.getCalledFunction()); });
    if (calls.empty()) return true;
    for (CallInst* const call : calls) {
      llvm::InlineFunctionInfo info;
      if (!llvm::InlineFunction(*call, info, false, nullptr, false).isSuccess()) return false;
    }
    inlined += calls.size();
  }
  return false;
}

void share_variables(Function& leader, unsigned local_space) {
  llvm::DominatorTree dominators(leader);
  llvm::PromoteMemToReg(
      find_in<AllocaInst>(leader, [](AllocaInst& each) { return isAllocaPromotable(&each); }), dominators);
  for (AllocaInst* const each : find_in<AllocaInst>(leader, [](AllocaInst&) { return true; }))
    move_variable(*each, local_space);
}

function_set number_tasks(Function& leader) {
  function_set tasks;
  for (CallInst* const call : calls_in(leader, role::task_number)) {
    auto* const task = llvm::cast<Function>(call->getArgOperand(0));
    tasks.insert(task);
    const auto number = static_cast<std::uint64_t>(llvm::find(tasks, task) - tasks.begin()) + 1;
    call->replaceAllUsesWith(llvm::ConstantInt::get(call->getType(), number));
    call->eraseFromParent();
  }
  return tasks;
}

void call_with_context(Function& function, CallInst& marker, llvm::Instruction& before) {
  assert(function.arg_size() == 1 && marker.arg_size() == 2 && "a leader or a task takes just its context");
  llvm::IRBuilder<> builder(&before);
  builder.SetCurrentDebugLocation(marker.getDebugLoc());
  builder.CreateCall(&function, {marker.getArgOperand(1)})->setCallingConv(function.getCallingConv());
}

void dispatch_tasks(CallInst& marker, const function_set& tasks) {
  std::uint32_t number = 0;
  for (Function* const task : tasks) {
    llvm::IRBuilder<> builder(&marker);
    llvm::Value* const is_this = builder.CreateICmpEQ(marker.getArgOperand(0), builder.getInt32(++number));
    call_with_context(*task, marker, *llvm::SplitBlockAndInsertIfThen(is_this, marker.getIterator(), false));
  }
  marker.eraseFromParent();
}

}  // namespace

void share_group_scope(llvm::Module& module, const target_info& gpu) {
  Function* const lead = function_with(role::lead, module);
  if (lead == nullptr) return;
  const function_set posters = callers_of(function_with(role::task_number, module));
  for (llvm::User* const user : llvm::make_early_inc_range(lead->users())) {
    auto* const marker = llvm::cast<CallInst>(user);
    Function& leader = *llvm::cast<Function>(marker->getArgOperand(0));
    if (!inline_all(leader, posters)) {
      module.getContext().diagnose(llvm::DiagnosticInfoUnsupported(
          leader, "on a GPU, parallel_for_work_item cannot be reached through recursion. Use a loop"));
      return discard_code(module);
    }
    share_variables(leader, gpu.local_space);
    const function_set tasks = number_tasks(leader);
    for (CallInst* const each : calls_in(*marker->getFunction(), role::run_task))
      dispatch_tasks(*each, tasks);
    call_with_context(leader, *marker, *marker);
    marker->eraseFromParent();
  }
}

}  // namespace cohort::plugin::gpu
