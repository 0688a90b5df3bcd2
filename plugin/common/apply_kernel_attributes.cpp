// The front end leaves each kernel attribute as an annotation of the call operator, whose argument is a
// constant kernel_demands. This pass merges it into the record of each kernel that Cohort's code calls it
// for. A GPU's kernel is told the sizes that it requires.
#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include "common/annotations.hpp"
#include "common/origin.hpp"
#include "common/passes.hpp"
#include "common/records.hpp"
#include "common/roles.hpp"

namespace cohort::plugin {
namespace {

using llvm::Constant;
using llvm::Function;

/// Cohort's functions that a record or a kernel leads to, and the user's functions that those call.
llvm::SetVector<const Function*> functions_behind(const Constant& start) {
  llvm::SetVector<const Function*> reached;
  if (const auto* const kernel = llvm::dyn_cast<Function>(&start)) reached.insert(kernel);
  for (const llvm::Value* const field : start.operand_values()) {
    if (const auto* const function = llvm::dyn_cast<Function>(field)) reached.insert(function);
  }
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (origin_of(*reached[i]) == origin::user) continue;
    for (const llvm::Instruction& instruction : llvm::instructions(*reached[i])) {
      // Not calls alone: a GPU's hierarchical kernel hands its leader on by address.
      for (const llvm::Value* const operand : instruction.operand_values()) {
        if (const auto* const function = llvm::dyn_cast<Function>(operand)) reached.insert(function);
      }
    }
  }
  return reached;
}

constexpr field work_group_size[] = {COHORT_FIELD(kernel_demands, work_group_size[0]),
                                     COHORT_FIELD(kernel_demands, work_group_size[1]),
                                     COHORT_FIELD(kernel_demands, work_group_size[2])};
constexpr field every_demand[] = {COHORT_FIELD(kernel_demands, sub_group_size),
                                  work_group_size[0],
                                  work_group_size[1],
                                  work_group_size[2],
                                  COHORT_FIELD(kernel_demands, aspects),
                                  COHORT_FIELD(kernel_demands, root_sync)};
static_assert(sizeof(target::kernel_demands) == 48, "list the new demand above");

/// Returns whether the two agree. Zero means no demand.
bool merge(llvm::GlobalVariable& record, const Constant& demands) {
  const llvm::Module& module = *record.getParent();
  for (const field each : every_demand) {
    const std::uint64_t wanted = read_number(demands, each, module);
    if (wanted == 0) continue;
    const field in_record{COHORT_FIELD(kernel_record, demands).offset + each.offset, each.bytes};
    const std::uint64_t old = read_number(*record.getInitializer(), in_record, module);
    if (old != 0 && old != wanted) return false;
    write_number(record, in_record, wanted);
  }
  return true;
}

void note_sizes(Function& kernel, const Constant& demands) {
  std::uint64_t work_items = 1;
  for (const field axis : work_group_size) work_items *= read_number(demands, axis, *kernel.getParent());
  if (work_items != 0) kernel.addFnAttr(work_group_size_attribute, std::to_string(work_items));
  if (const std::uint64_t lanes =
          read_number(demands, COHORT_FIELD(kernel_demands, sub_group_size), *kernel.getParent()))
    kernel.addFnAttr(sub_group_size_attribute, std::to_string(lanes));
}

}  // namespace

void apply_kernel_attributes(llvm::Module& module) {
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<Constant*, 1>> attributes;
  for (const annotation& each : take_annotations(module, COHORT_DEMANDS_ANNOTATION))
    attributes[each.subject].push_back(each.arguments->getAggregateElement(0U));
  if (attributes.empty()) return;
  for (Function& kernel : module) {
    if (!kernel.hasKernelCallingConv()) continue;
    for (const Function* const function : functions_behind(kernel)) {
      for (const Constant* const demands : attributes.lookup(function)) note_sizes(kernel, *demands);
    }
  }
  for (llvm::GlobalVariable& record : module.globals()) {
    if (role_of(record) != role::kernel_record) continue;
    for (const Function* const function : functions_behind(*record.getInitializer())) {
      for (const Constant* const demands : attributes.lookup(function)) {
        if (merge(record, *demands)) continue;
        module.getContext().emitError(
            "an attribute of '" + llvm::demangle(function->getName()) +
            "' contradicts another attribute or a property of the kernel. Keep one of them");
      }
    }
  }
}

}  // namespace cohort::plugin
