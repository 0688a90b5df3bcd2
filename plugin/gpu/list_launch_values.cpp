// The runtime may compile a kernel again, with some of its parameters as constants. This finds the kernels
// whose copy in a module of its own behaves as they do, and the values that each reads.
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <set>

#include "common/calls.hpp"
#include "common/manifest.hpp"
#include "gpu/fix_roundings.hpp"
#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {
namespace {

/// False if it reaches another file, or a function or variable whose address or state matters.
bool can_be_copied(const llvm::Function& kernel, const target_info& gpu) {
  llvm::SetVector<const llvm::Constant*> reached;
  reached.insert(&kernel);
  const auto add_operands = [&](const llvm::User& user) {
    return llvm::all_of(user.operands(), [&](const llvm::Use& use) {
      const auto* const constant = llvm::dyn_cast<llvm::Constant>(use);
      if (constant != nullptr) reached.insert(constant);
      const auto* const call = llvm::dyn_cast<llvm::CallBase>(&user);
      return !llvm::isa<llvm::Function>(use) || (call != nullptr && call->isCallee(&use));
    });
  };
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (const auto* const function = llvm::dyn_cast<llvm::Function>(reached[i])) {
      if (is_external(*function) || function->hasOptNone() ||
          !llvm::all_of(llvm::instructions(*function), add_operands))
        return false;
      continue;
    }
    if (const auto* const variable = llvm::dyn_cast<llvm::GlobalVariable>(reached[i])) {
      const bool is_table = variable->isConstant() && variable->hasAtLeastLocalUnnamedAddr();
      if (!is_table && variable->getAddressSpace() != gpu.local_space && !is_slot(*variable)) return false;
    }
    if (!add_operands(*reached[i])) return false;
  }
  return true;
}

std::string values_read_by(const llvm::Function& kernel) {
  const llvm::DataLayout& layout = kernel.getDataLayout();
  std::set<std::uint64_t> values;
  for (const llvm::Instruction& each : llvm::instructions(kernel)) {
    const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&each);
    if (load == nullptr || !load->getType()->isSingleValueType()) continue;
    std::int64_t offset = 0;
    const auto* const parameter = llvm::dyn_cast<llvm::Argument>(
        llvm::GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, layout));
    const std::uint64_t bytes = layout.getTypeStoreSize(load->getType());
    if (parameter == nullptr || bytes > sizeof(std::uint64_t) || offset < 0 ||
        static_cast<std::uint64_t>(offset) + bytes > layout.getTypeAllocSize(parameter->getParamByValType()))
      continue;

    using kind = target::launch_value::kind;
    const bool is_pointer =
        load->getType()->isPointerTy() || llvm::any_of(load->users(), llvm::IsaPred<llvm::IntToPtrInst>);
    if (is_pointer && parameter->getArgNo() == 0) continue;
    values.insert(manifest::packed({.type = is_pointer                       ? kind::pointer
                                            : load->getType()->isIntegerTy() ? kind::integer
                                                                             : kind::other,
                                    .parameter = parameter->getArgNo(),
                                    .offset = static_cast<std::uint32_t>(offset),
                                    .bytes = static_cast<std::uint32_t>(bytes)}));
  }
  return listed(values);
}

}  // namespace

void list_launch_values(llvm::Module& module, const target_info& gpu) {
  for (llvm::Function& each : module) {
    if (!each.hasOptNone()) fix_roundings(each);
    const auto is_copy = [](const llvm::Argument& parameter) { return parameter.hasByValAttr(); };
    if (each.hasKernelCallingConv() && llvm::all_of(each.args(), is_copy) && can_be_copied(each, gpu))
      each.addFnAttr(launch_values_attribute, values_read_by(each));
  }
}

}  // namespace cohort::plugin::gpu
