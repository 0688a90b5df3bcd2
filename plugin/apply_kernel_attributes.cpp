// The front end leaves each kernel attribute as an annotation of the call operator, whose argument is a
// constant kernel_demands. This pass merges it into the record of each kernel that Cohort's code calls it
// for.
#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include "passes.hpp"

namespace cohort::plugin {
namespace {

using llvm::Constant;
using llvm::Function;

/// Cohort's functions that the record leads to, and the user's functions that those call.
llvm::SetVector<const Function*> functions_behind(const Constant& record) {
  llvm::SetVector<const Function*> reached;
  for (const llvm::Value* const field : record.operand_values()) {
    if (const auto* const function = llvm::dyn_cast<Function>(field)) reached.insert(function);
  }
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (!is_library_function(*reached[i])) continue;
    for (const llvm::Instruction& instruction : llvm::instructions(*reached[i])) {
      const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call != nullptr && call->getCalledFunction() != nullptr) reached.insert(call->getCalledFunction());
    }
  }
  return reached;
}

llvm::SmallVector<Constant*> fields_of(const Constant& structure) {
  llvm::SmallVector<Constant*> fields;
  for (unsigned i = 0; i < structure.getType()->getStructNumElements(); ++i)
    fields.push_back(structure.getAggregateElement(i));
  return fields;
}

/// Says what is wrong, or nothing. The record's demands are found by their type, and zero means no demand.
llvm::StringRef merge(llvm::GlobalVariable& record, const Constant& demands) {
  if (demands.isNullValue()) return {};
  llvm::SmallVector<Constant*> fields = fields_of(*record.getInitializer());
  auto* const old = llvm::find_if(fields, [&](auto* field) { return field->getType() == demands.getType(); });
  if (old == fields.end()) return "cannot be applied. Use the headers that came with this plugin";
  llvm::SmallVector<Constant*> merged = fields_of(**old);
  for (auto [field, wanted] : llvm::zip(merged, fields_of(demands))) {
    if (wanted->isNullValue()) continue;
    if (!field->isNullValue() && field != wanted)
      return "contradicts another attribute or a property of the kernel. Keep one of them";
    field = wanted;
  }
  *old = llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(demands.getType()), merged);
  record.setInitializer(
      llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(record.getValueType()), fields));
  return {};
}

}  // namespace

bool is_kernel_record(const llvm::GlobalVariable& variable) {
  return variable.hasInitializer() && variable.getName().starts_with("_ZN4sycl6detail9record_ofI");
}

void apply_kernel_attributes(llvm::Module& module) {
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<Constant*, 1>> attributes;
  for (const annotation& each : take_annotations(module, demands_annotation))
    attributes[each.subject].push_back(each.arguments->getAggregateElement(0U));
  if (attributes.empty()) return;
  for (llvm::GlobalVariable& record : module.globals()) {
    if (!is_kernel_record(record)) continue;
    for (const Function* const function : functions_behind(*record.getInitializer())) {
      for (const Constant* const demands : attributes.lookup(function)) {
        const llvm::StringRef problem = merge(record, *demands);
        if (problem.empty()) continue;
        module.getContext().emitError("an attribute of '" + llvm::demangle(function->getName()) + "' " +
                                      problem);
      }
    }
  }
}

}  // namespace cohort::plugin
