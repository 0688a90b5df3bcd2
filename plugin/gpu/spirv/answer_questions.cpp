// What the headers ask about the launch and the device (target/spirv/built_ins.hpp).
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "common/calls.hpp"
#include "common/roles.hpp"
#include "gpu/refusals.hpp"
#include "gpu/spirv/choose_form.hpp"
#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

/// Another file's function might.
bool may_see_lanes(const Instruction& each) {
  const Function* const callee = callee_of(each);
  if (callee == nullptr) return false;
  if (role_of(*callee) == role::stop) return !is_of_work_group(cast<CallBase>(each));
  return is_external(*callee) || (role_of(*callee) == role::lane_query && !each.use_empty());
}

}  // namespace

void give_answer(role question, bool is_so, Function& unit) {
  for (Instruction& each : make_early_inc_range(instructions(unit))) {
    if (role_of_callee(each) != question) continue;
    each.replaceAllUsesWith(ConstantInt::getBool(each.getContext(), is_so));
    each.eraseFromParent();
  }
}

void choose_layouts(Module& module) {
  for (Function* const unit : entries_of(module)) {
    const bool is_flat = !unit->hasKernelCallingConv() || any_of(instructions(*unit), may_see_lanes);
    give_answer(role::is_flat, is_flat, *unit);
    if (is_flat) add_fact(*unit, fact::is_flat);
  }
}

void split_by_device(Module& module) {
  for (Function* const unit : entries_of(module)) {
    add_fact(*unit, fact::unit, unit->getName());
    if (none_of(instructions(*unit),
                [](const Instruction& each) { return role_of_callee(each) == role::is_on_cpu; }))
      continue;
    ValueToValueMapTy copies;
    Function* const for_cpu = CloneFunction(unit, copies);
    give_answer(role::is_on_cpu, true, *for_cpu);
    add_fact(*for_cpu, fact::only_for_cpu);
    give_answer(role::is_on_cpu, false, *unit);
    add_fact(*unit, fact::only_for_gpu);
  }
}

}  // namespace cohort::plugin::gpu::spirv
