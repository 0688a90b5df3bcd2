// Only clang's own code tells a use from a copy. The optimiser goes on to pack copies with shifts and masks,
// and to compute ahead of time what may never be needed.
#include "check/uses.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include "check/passes.hpp"
#include "common/calls.hpp"
#include "common/roles.hpp"
#include "cpu/kernel_record.hpp"
#include "cpu/screen.hpp"

namespace cohort::plugin::check {
namespace {

using namespace llvm;

constexpr StringLiteral entry_attribute = "cohort-checked-entry";
constexpr StringLiteral use_symbol = "cohort.use";

/// clang names the steps that read and write a bit-field, and those between a bool and its byte.
bool only_moves_bits(const Instruction& step) {
  const StringRef name = step.getName();
  return name.starts_with("bf.") || name.starts_with("loadedv") || name.starts_with("storedv") ||
         name.starts_with("coerce.") || isa<BitCastInst, AddrSpaceCastInst>(step);
}

bool computes(const Instruction& step) {
  if (const auto* const intrinsic = dyn_cast<IntrinsicInst>(&step))
    return intrinsic->doesNotAccessMemory() && !intrinsic->getType()->isVoidTy();
  return isa<BinaryOperator, UnaryOperator, CmpInst, CastInst>(step) && !only_moves_bits(step);
}

/// A vector may have lanes that are padding. What has been computed had its operands checked.
bool may_be_undefined(const Value& operand) {
  Type* const type = operand.getType();
  if (!type->isIntegerTy() && !type->isFloatingPointTy() && !type->isPointerTy()) return false;
  const auto* const step = dyn_cast<Instruction>(&operand);
  return isa<Argument>(operand) || (step != nullptr && !isa<AllocaInst>(step) && !computes(*step));
}

FunctionCallee use_function(Module& module) {
  AttrBuilder attributes(module.getContext());
  attributes.addAttribute(Attribute::NoUnwind)
      .addAttribute(Attribute::WillReturn)
      .addAttribute(Attribute::NoMerge);
  attributes.addMemoryAttr(MemoryEffects::inaccessibleMemOnly()).addAttribute("call-inline-cost", "0");
  return module.getOrInsertFunction(
      use_symbol, FunctionType::get(Type::getVoidTy(module.getContext()), true),
      AttributeList::get(module.getContext(), AttributeList::FunctionIndex, attributes));
}

}  // namespace

SetVector<Function*> kernel_code(Module& module) {
  SetVector<Constant*> reached;
  for (Function& each : module) {
    if (each.hasFnAttribute(entry_attribute)) reached.insert(&each);
  }
  const auto add_operands = [&](User& user) {
    for (Value* const operand : user.operand_values()) {
      if (auto* const constant = dyn_cast<Constant>(operand);
          constant != nullptr && !isa<ConstantData>(constant))
        reached.insert(constant);
    }
  };
  SetVector<Function*> functions;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    auto* const function = dyn_cast<Function>(reached[i]);
    if (function == nullptr) add_operands(*reached[i]);
    if (function == nullptr || function->isDeclarationForLinker()) continue;
    functions.insert(function);
    for (Instruction& each : instructions(*function)) add_operands(each);
  }
  return functions;
}

SmallVector<CallInst*> marked_uses(Module& module) {
  Function* const use = module.getFunction(use_symbol);
  return use != nullptr ? calls_of(*use) : SmallVector<CallInst*>();
}

bool is_in_global(const Value& address) { return isa<GlobalVariable>(getUnderlyingObject(&address)); }

void mark_uses(Module& module) {
  if (!cpu::is_checked_build()) return;
  for (GlobalVariable& each : module.globals()) {
    if (cpu::kernel_record::is_one(each)) cpu::kernel_record(each).run_on_cpu().addFnAttr(entry_attribute);
  }
  for (Function& each : module) {
    if (role_of(each) == role::external && !each.isDeclaration()) each.addFnAttr(entry_attribute);
  }
  for (Function* const function : kernel_code(module)) {
    for (Instruction& step : instructions(*function)) {
      // A branch on a bool has no arithmetic, and may become a choice of values.
      if (!computes(step) && !isa<BranchInst, SwitchInst, GetElementPtrInst>(step) && !isa<SelectInst>(step))
        continue;
      const unsigned first = isa<GetElementPtrInst>(step) ? 1 : 0;
      const unsigned end = isa<SelectInst>(step) ? 1 : step.getNumOperands();
      for (unsigned i = first; i < end; ++i) {
        if (may_be_undefined(*step.getOperand(i)))
          IRBuilder<>(&step).CreateCall(use_function(module), step.getOperand(i));
      }
    }
  }
}

void drop_needless_uses(Module& module) {
  const SetVector<Function*> in_kernels = kernel_code(module);
  for (CallInst* const use : marked_uses(module)) {
    Value* const operand = use->getArgOperand(0);
    const auto* const load = dyn_cast<LoadInst>(operand);
    const bool is_defined =
        isa<Constant>(operand) || (load != nullptr && is_in_global(*load->getPointerOperand()));
    if (!is_defined && in_kernels.contains(use->getFunction())) continue;
    use->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructions(operand);
  }
}

}  // namespace cohort::plugin::check
