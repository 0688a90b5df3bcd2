#include "cpu/kernel_record.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "common/origin.hpp"
#include "common/records.hpp"
#include "common/roles.hpp"
#include "common/work_group_objects.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

constexpr const char* remark_group = "cohort";

Constant* cpu_code_of(const GlobalVariable& record) {
  return read_pointer(*record.getInitializer(), COHORT_FIELD(kernel_record, run_on_cpu), *record.getParent());
}

}  // namespace

bool kernel_record::is_one(const GlobalVariable& variable) {
  return role_of(variable) == role::kernel_record && isa_and_present<Function>(cpu_code_of(variable));
}

kernel_record::kernel_record(GlobalVariable& variable) : variable_(variable) {
  reached_.insert(&run_on_cpu());
  for (std::size_t i = 0; i < reached_.size(); ++i) {
    for (const Instruction& each : instructions(*reached_[i])) {
      // A function whose address is taken counts too: the call through it may turn out direct.
      for (const Value* const operand : each.operand_values()) {
        if (const auto* const function = dyn_cast<Function>(operand)) reached_.insert(function);
      }
    }
  }
}

Function& kernel_record::run_on_cpu() const { return *cast<Function>(cpu_code_of(variable_)); }

unsigned kernel_record::sub_group_size() const {
  return static_cast<unsigned>(read_number(*variable_.getInitializer(),
                                           COHORT_FIELD(kernel_record, demands.sub_group_size),
                                           *variable_.getParent()));
}

std::uint64_t kernel_record::entry_bytes() const {
  return read_number(*variable_.getInitializer(), COHORT_FIELD(kernel_record, entry_bytes),
                     *variable_.getParent());
}

bool kernel_record::shares_worker() const {
  const auto is_set = [&](auto flag) {
    return read_number(*variable_.getInitializer(), flag, *variable_.getParent()) != 0;
  };
  return is_set(COHORT_FIELD(kernel_record, demands.root_sync)) ||
         is_set(COHORT_FIELD(kernel_record, demands.clusters));
}

void kernel_record::set_compiled(Constant* table) const {
  write_pointer(variable_, COHORT_FIELD(kernel_record, compiled), table);
}

void kernel_record::count_local_memory() const {
  SmallPtrSet<const GlobalVariable*, 8> seen;
  std::uint64_t bytes = 0;
  for (const Function* const function : reached_) {
    for (const Instruction& each : instructions(*function)) {
      for (const Value* const operand : each.operand_values()) {
        const auto* const used = dyn_cast<GlobalVariable>(operand->stripInBoundsConstantOffsets());
        if (used != nullptr && is_per_work_group(*used->getValueType()) && seen.insert(used).second)
          bytes += used->getDataLayout().getTypeAllocSize(used->getValueType());
      }
    }
  }
  if (bytes != 0) write_number(variable_, COHORT_FIELD(kernel_record, cpu_local_bytes), bytes);
}

void kernel_record::look_for_polls() const {
  const auto is_poll = [](const Instruction& each) {
    const auto* const call = dyn_cast<CallBase>(&each);
    if (call == nullptr) return may_poll(each);
    return call->isIndirectCall() || role_of_callee(each) == role::external;
  };
  if (none_of(reached_, [&](const Function* each) { return any_of(instructions(*each), is_poll); }))
    write_number(variable_, COHORT_FIELD(kernel_record, never_polls), 1);
}

bool kernel_record::has_checked_values() const {
  return any_of(reached_, [](const Function* each) {
    return is_contained(
        {role::index_check, role::argument_check, role::work_group_memory, role::cluster_query},
        role_of(*each));
  });
}

bool kernel_record::has_collectives() const {
  return any_of(reached_, [](const Function* each) {
    return role_of(*each) == role::meeting || role_of(*each) == role::converge;
  });
}

const Function& kernel_record::users_function() const {
  const auto* const found = find_if(reached_, [](const Function* each) {
    return !each->isDeclaration() && origin_of(*each) == origin::user;
  });
  return found != reached_.end() ? **found : run_on_cpu();
}

void kernel_record::remark(const std::string& how_it_runs) const {
  variable_.getContext().diagnose(OptimizationRemark(remark_group, "Path", &users_function())
                                  << "on the CPU this kernel runs " << how_it_runs);
}

void kernel_record::remark(const bailout& found) const {
  const Function& kernel = users_function();
  OptimizationRemarkMissed missed(remark_group, "Fibers", &kernel);
  missed << "on the CPU this kernel runs on fibers: " << found.why;
  if (const DILocation* const place = users_line(found.where.get()))
    missed << " (" + file_and_line(*place) + ")";
  variable_.getContext().diagnose(missed);
}

}  // namespace cohort::plugin::cpu
