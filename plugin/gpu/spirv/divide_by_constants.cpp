// Intel's runtime for CPUs calls a library for each division of 32 bits, which leaves rubbish in the lanes
// that are switched off. If all lanes have the same operands, it may then take the result from one of those.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/DivisionByConstantInfo.h>

#include "gpu/refusals.hpp"
#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

Value* high_product(IRBuilder<>& b, Value* x, const APInt& factor, bool is_signed) {
  Value* const product = b.CreateMul(b.CreateIntCast(x, b.getInt64Ty(), is_signed),
                                     b.getInt(is_signed ? factor.sext(64) : factor.zext(64)));
  return b.CreateTrunc(b.CreateLShr(product, 32), x->getType());
}

Value* unsigned_quotient(IRBuilder<>& b, Value* x, const APInt& divisor) {
  const auto steps = UnsignedDivisionByConstantInfo::get(divisor);
  Value* quotient = high_product(b, b.CreateLShr(x, steps.PreShift), steps.Magic, false);
  if (steps.IsAdd) quotient = b.CreateAdd(b.CreateLShr(b.CreateSub(x, quotient), 1), quotient);
  return b.CreateLShr(quotient, steps.PostShift);
}

Value* signed_quotient(IRBuilder<>& b, Value* x, const APInt& divisor) {
  const auto steps = SignedDivisionByConstantInfo::get(divisor);
  Value* quotient = high_product(b, x, steps.Magic, true);
  if (divisor.isNegative() != steps.Magic.isNegative())
    quotient = divisor.isNegative() ? b.CreateSub(quotient, x) : b.CreateAdd(quotient, x);
  quotient = b.CreateAShr(quotient, steps.ShiftAmount);
  return b.CreateAdd(quotient, b.CreateLShr(quotient, 31));
}

}  // namespace

void divide_by_constants(Module& module) {
  for (Function* const unit : entries_of(module)) {
    for (Instruction& each : make_early_inc_range(instructions(*unit))) {
      auto* const divisor = each.isIntDivRem() ? dyn_cast<ConstantInt>(each.getOperand(1)) : nullptr;
      if (divisor == nullptr || divisor->getBitWidth() != 32 || divisor->getValue().abs().ule(1)) continue;
      IRBuilder<> b(&each);
      Value* const x = each.getOperand(0);
      const bool is_signed = each.getOpcode() == Instruction::SDiv || each.getOpcode() == Instruction::SRem;
      const bool wants_rest = each.getOpcode() == Instruction::URem || each.getOpcode() == Instruction::SRem;
      Value* const quotient = (is_signed ? signed_quotient : unsigned_quotient)(b, x, divisor->getValue());
      each.replaceAllUsesWith(wants_rest ? b.CreateSub(x, b.CreateMul(quotient, divisor)) : quotient);
      each.eraseFromParent();
    }
  }
}

}  // namespace cohort::plugin::gpu::spirv
