// The front end leaves each kernel attribute as an annotation of the call operator, whose argument is a
// constant kernel_demands. This pass merges it into the record of each kernel that Cohort's code calls it
// for. On a GPU it also has ptxas fit the kernel to its required work-group size.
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

/// Cohort's functions that a record or a kernel leads to, and the user's functions that those call.
llvm::SetVector<const Function*> functions_behind(const Constant& start) {
  llvm::SetVector<const Function*> reached;
  if (const auto* const kernel = llvm::dyn_cast<Function>(&start)) reached.insert(kernel);
  for (const llvm::Value* const field : start.operand_values()) {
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

/// The product of the demanded sizes, which are the only array among the fields. Zero if there is no demand.
std::uint64_t required_work_items(const Constant& demands) {
  std::uint64_t product = 1;
  for (const Constant* const field : fields_of(demands)) {
    if (!field->getType()->isArrayTy() || !field->getType()->getArrayElementType()->isIntegerTy(64)) continue;
    for (unsigned axis = 0; axis < field->getType()->getArrayNumElements(); ++axis)
      product *= field->getAggregateElement(axis)->getUniqueInteger().getZExtValue();
  }
  return product;
}

/// As __launch_bounds__ does. A larger size than any GPU has is refused at the launch.
void bound_launches(Function& kernel, const Constant& demands) {
  constexpr std::uint64_t largest_work_group = 1024;
  const std::uint64_t work_items = required_work_items(demands);
  if (work_items != 0 && work_items <= largest_work_group)
    kernel.addFnAttr("nvvm.maxntid", std::to_string(work_items));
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
  for (Function& kernel : module) {
    if (!kernel.hasKernelCallingConv()) continue;
    for (const Function* const function : functions_behind(kernel)) {
      for (const Constant* const demands : attributes.lookup(function)) bound_launches(kernel, *demands);
    }
  }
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
