#include "gpu/fix_roundings.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace cohort::plugin::gpu {
namespace {

/// An operand of a sum that is a product, or the negative of one.
struct product {
  llvm::Instruction* multiplication = nullptr;
  bool is_negated = false;
};

product product_in(const llvm::Instruction& sum, unsigned operand) {
  llvm::Value* value = sum.getOperand(operand);
  const bool has_sign = llvm::PatternMatch::match(value, m_FNeg(llvm::PatternMatch::m_Value(value)));
  auto* const found = llvm::dyn_cast<llvm::Instruction>(value);
  // As in the back end, a product that has left a loop does not come back.
  if (found == nullptr || found->getOpcode() != llvm::Instruction::FMul || !found->hasAllowContract() ||
      found->getParent() != sum.getParent())
    return {};
  return {found, has_sign != (operand == 1 && sum.getOpcode() == llvm::Instruction::FSub)};
}

void fuse(llvm::Instruction& sum) {
  const product first = product_in(sum, 0);
  const product second = product_in(sum, 1);
  if (first.multiplication == nullptr && second.multiplication == nullptr) return;
  const bool takes_second = first.multiplication == nullptr ||
                            (second.multiplication != nullptr &&
                             second.multiplication->getNumUses() < first.multiplication->getNumUses());
  const product& taken = takes_second ? second : first;

  llvm::IRBuilder<> builder(&sum);
  builder.setFastMathFlags(sum.getFastMathFlags());
  llvm::Value* factor = taken.multiplication->getOperand(0);
  if (taken.is_negated) factor = builder.CreateFNeg(factor);
  llvm::Value* addend = sum.getOperand(takes_second ? 0 : 1);
  if (!takes_second && sum.getOpcode() == llvm::Instruction::FSub) addend = builder.CreateFNeg(addend);
  sum.replaceAllUsesWith(builder.CreateFMA(factor, taken.multiplication->getOperand(1), addend));
  sum.eraseFromParent();
}

}  // namespace

void fix_roundings(llvm::Function& function) {
  for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(function))) {
    const bool is_sum =
        each.getOpcode() == llvm::Instruction::FAdd || each.getOpcode() == llvm::Instruction::FSub;
    if (is_sum && each.hasAllowContract()) fuse(each);
  }
  for (llvm::Instruction& each : llvm::instructions(function)) {
    if (!llvm::isa<llvm::FPMathOperator>(each)) continue;
    each.setHasAllowContract(false);
    each.setHasAllowReassoc(false);
    each.setHasAllowReciprocal(false);
  }
}

}  // namespace cohort::plugin::gpu
