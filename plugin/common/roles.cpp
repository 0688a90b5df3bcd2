#include "common/roles.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <cassert>

#include "common/annotations.hpp"
#include "common/passes.hpp"

namespace cohort::plugin {
namespace {

using target::marker_kind;

constexpr llvm::StringLiteral role_attribute = "cohort-role";
constexpr llvm::StringLiteral marker_attribute = "cohort-marker";
constexpr llvm::StringLiteral assembly_attribute = "cohort-assembly";
constexpr llvm::StringLiteral waiting_attribute = "cohort-may-wait";

// -Wswitch keeps these lists whole. Each gives nothing for a number beyond its last enumerator.
#define COHORT_SPELL(name) \
  case decltype(value)::name: return #name

llvm::StringRef spelling(role value) {
  switch (value) {
    COHORT_SPELL(none);
    COHORT_SPELL(kernel_record);
    COHORT_SPELL(variable_key);
    COHORT_SPELL(kernel_name);
    COHORT_SPELL(entry_without_name);
    COHORT_SPELL(entry_without_code);
    COHORT_SPELL(users_kernel);
    COHORT_SPELL(start_tangle);
    COHORT_SPELL(tracked_lanes);
    COHORT_SPELL(stage);
    COHORT_SPELL(shuffle_stage);
    COHORT_SPELL(innermost_loop);
    COHORT_SPELL(launch_info);
    COHORT_SPELL(replicate);
    COHORT_SPELL(run_own_share);
    COHORT_SPELL(lead);
    COHORT_SPELL(task_number);
    COHORT_SPELL(run_task);
    COHORT_SPELL(stop);
    COHORT_SPELL(at_once);
    COHORT_SPELL(take_turn);
    COHORT_SPELL(is_flat);
    COHORT_SPELL(is_in_step);
    COHORT_SPELL(is_on_cpu);
    COHORT_SPELL(lane_query);
    COHORT_SPELL(group_query);
    COHORT_SPELL(require_aspect);
    COHORT_SPELL(meeting);
    COHORT_SPELL(converge);
    COHORT_SPELL(work_group_query);
    COHORT_SPELL(work_group_memory);
    COHORT_SPELL(cluster_query);
    COHORT_SPELL(refuse);
    COHORT_SPELL(external);
    COHORT_SPELL(checks_are_on);
    COHORT_SPELL(subscript);
    COHORT_SPELL(index_check);
    COHORT_SPELL(argument_check);
  }
  return {};
}

llvm::StringRef spelling(marker_kind value) {
  switch (value) {
    COHORT_SPELL(none);
    COHORT_SPELL(is_vector_code);
    COHORT_SPELL(lane_count);
    COHORT_SPELL(is_sub_group);
    COHORT_SPELL(stays_in_row);
    COHORT_SPELL(is_regular);
    COHORT_SPELL(stays_in_range_row);
    COHORT_SPELL(begin_work_item);
    COHORT_SPELL(first_item);
    COHORT_SPELL(lane);
    COHORT_SPELL(constant);
    COHORT_SPELL(active_lanes);
    COHORT_SPELL(from_any_call);
    COHORT_SPELL(lane_barrier);
    COHORT_SPELL(ballot);
    COHORT_SPELL(shuffle);
    COHORT_SPELL(fold);
    COHORT_SPELL(meet_lanes);
    COHORT_SPELL(stop);
    COHORT_SPELL(in_turn);
    COHORT_SPELL(frame);
    COHORT_SPELL(save);
    COHORT_SPELL(restore);
    COHORT_SPELL(leave);
  }
  return {};
}

llvm::StringRef spelling(assembly_role value) {
  switch (value) {
    COHORT_SPELL(none);
    COHORT_SPELL(plain);
    COHORT_SPELL(pinned);
    COHORT_SPELL(lanes);
    COHORT_SPELL(lane_barrier);
    COHORT_SPELL(order);
    COHORT_SPELL(group_barrier);
    COHORT_SPELL(group_vote);
    COHORT_SPELL(atomic);
    COHORT_SPELL(give_up);
    COHORT_SPELL(at_start);
    COHORT_SPELL(cluster_barrier);
    COHORT_SPELL(neighbour);
    COHORT_SPELL(mail);
    COHORT_SPELL(mail_round);
    COHORT_SPELL(cluster_order);
    COHORT_SPELL(async_copy);
    COHORT_SPELL(end_batch);
    COHORT_SPELL(batch_count);
    COHORT_SPELL(all_come);
    COHORT_SPELL(in_step);
    COHORT_SPELL(none_short);
  }
  return {};
}

#undef COHORT_SPELL

template <class Role>
Role read_attribute(llvm::Attribute attribute) {
  if (!attribute.isValid()) return Role::none;
  const llvm::StringRef wanted = attribute.getValueAsString();
  for (int number = 0;; ++number) {
    const llvm::StringRef each = spelling(static_cast<Role>(number));
    if (each == wanted) return static_cast<Role>(number);
    if (each.empty())
      llvm::reportFatalUsageError("'" + wanted + "' is no value of " + attribute.getKindAsString());
  }
}

template <class Role>
Role argument_of(const annotation& given) {
  assert(given.arguments != nullptr && "the macros of cohort/abi.hpp write the annotation");
  return static_cast<Role>(given.arguments->getAggregateElement(0U)->getUniqueInteger().getZExtValue());
}

llvm::CallInst* as_assembly(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->isInlineAsm() ? const_cast<llvm::CallInst*>(call) : nullptr;
}

}  // namespace

void read_roles(llvm::Module& module) {
  for (const annotation& each : take_annotations(module, COHORT_ROLE_ANNOTATION)) {
    const llvm::StringRef name = spelling(argument_of<role>(each));
    if (auto* const variable = llvm::dyn_cast<llvm::GlobalVariable>(each.subject)) {
      variable->addAttribute(role_attribute, name);
    } else {
      llvm::cast<llvm::Function>(each.subject)->addFnAttr(role_attribute, name);
    }
  }
  for (const annotation& each : take_annotations(module, COHORT_MARKER_ANNOTATION))
    set_marker_kind(*llvm::cast<llvm::Function>(each.subject), argument_of<marker_kind>(each));
  // Nothing has been inlined yet, so a function's assembly is what its own source has.
  for (const annotation& each : take_annotations(module, COHORT_ASSEMBLY_ANNOTATION)) {
    auto& function = *llvm::cast<llvm::Function>(each.subject);
    if (function.isDeclaration())
      function.addFnAttr(assembly_attribute, spelling(argument_of<assembly_role>(each)));
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (llvm::CallInst* const assembly = as_assembly(instruction))
        set_assembly_role(*assembly, argument_of<assembly_role>(each));
    }
  }
}

role role_of(const llvm::Function& function) {
  return read_attribute<role>(function.getFnAttribute(role_attribute));
}

role role_of(const llvm::GlobalVariable& variable) {
  return read_attribute<role>(variable.getAttribute(role_attribute));
}

role role_of_callee(const llvm::Value& call) {
  const auto* const direct = llvm::dyn_cast<llvm::CallBase>(&call);
  const llvm::Function* const callee = direct != nullptr ? direct->getCalledFunction() : nullptr;
  return callee != nullptr ? role_of(*callee) : role::none;
}

llvm::Function* function_with(role wanted, llvm::Module& module) {
  const auto has_it = [&](const llvm::Function& each) { return role_of(each) == wanted; };
  const auto found = llvm::find_if(module, has_it);
  return found != module.end() ? &*found : nullptr;
}

marker_kind marker_kind_of(const llvm::Function& function) {
  return read_attribute<marker_kind>(function.getFnAttribute(marker_attribute));
}

marker_kind marker_kind_of(const llvm::Instruction& call) {
  const auto* const direct = llvm::dyn_cast<llvm::CallBase>(&call);
  const llvm::Function* const callee = direct != nullptr ? direct->getCalledFunction() : nullptr;
  return callee != nullptr ? marker_kind_of(*callee) : marker_kind::none;
}

bool is_of_lanes(const llvm::Instruction& call) {
  using enum marker_kind;
  return llvm::is_contained({lane_barrier, ballot, shuffle, fold, meet_lanes, active_lanes},
                            marker_kind_of(call)) ||
         role_of_callee(call) == role::stop;
}

void set_marker_kind(llvm::Function& function, marker_kind kind) {
  function.addFnAttr(marker_attribute, spelling(kind));
}

llvm::StringRef name_of(marker_kind kind) { return spelling(kind); }

assembly_role assembly_role_of(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr ? read_attribute<assembly_role>(call->getFnAttr(assembly_attribute))
                         : assembly_role::none;
}

bool has_assembly_role(const llvm::Function& function) { return function.hasFnAttribute(assembly_attribute); }

void set_assembly_role(llvm::CallInst& assembly, assembly_role given) {
  assert(assembly.isInlineAsm());
  assembly.addFnAttr(llvm::Attribute::get(assembly.getContext(), assembly_attribute, spelling(given)));
}

llvm::SmallVector<llvm::CallInst*> calls_with(llvm::Function& function, llvm::ArrayRef<assembly_role> roles) {
  llvm::SmallVector<llvm::CallInst*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (llvm::is_contained(roles, assembly_role_of(instruction)))
      calls.push_back(llvm::cast<llvm::CallInst>(&instruction));
  }
  return calls;
}

bool is_known_to_avoid_memory(const llvm::Instruction& instruction) {
  using enum assembly_role;
  return !llvm::is_contained({none, atomic, group_barrier, cluster_barrier, async_copy},
                             assembly_role_of(instruction));
}

bool is_waiting_assembly(const llvm::Instruction& instruction) {
  using enum assembly_role;
  const llvm::CallInst* const assembly = as_assembly(instruction);
  return assembly != nullptr &&
         (assembly->hasFnAttr(waiting_attribute) ||
          llvm::is_contained({lanes, lane_barrier, order, group_barrier, group_vote, cluster_barrier, mail},
                             assembly_role_of(instruction)));
}

void mark_as_waiting(llvm::CallInst& assembly) {
  assert(assembly.isInlineAsm() && assembly_role_of(assembly) == assembly_role::none);
  assembly.addFnAttr(llvm::Attribute::get(assembly.getContext(), waiting_attribute));
}

}  // namespace cohort::plugin
