// Intel's runtime for CPUs calls a library for each division of 32 bits, which leaves rubbish in the lanes
// that are switched off. If all lanes have the same operands, it may then take the result from one of those.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/DivisionByConstantInfo.h>

#include "gpu/refusals.hpp"
#include "gpu/spirv/built_ins.hpp"
#include "gpu/spirv/passes.hpp"
#include "gpu/spirv/target.hpp"
#include "gpu/uniformity.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

Value* high_product(IRBuilder<>& b, Value* x, Value* y, bool is_signed) {
  Value* const product = b.CreateMul(b.CreateIntCast(x, b.getInt64Ty(), is_signed),
                                     b.CreateIntCast(y, b.getInt64Ty(), is_signed));
  return b.CreateTrunc(b.CreateLShr(product, 32), x->getType());
}

Value* unsigned_quotient(IRBuilder<>& b, Value* x, const APInt& divisor) {
  const auto steps = UnsignedDivisionByConstantInfo::get(divisor);
  Value* quotient = high_product(b, b.CreateLShr(x, steps.PreShift), b.getInt(steps.Magic), false);
  if (steps.IsAdd) quotient = b.CreateAdd(b.CreateLShr(b.CreateSub(x, quotient), 1), quotient);
  return b.CreateLShr(quotient, steps.PostShift);
}

Value* signed_quotient(IRBuilder<>& b, Value* x, const APInt& divisor) {
  const auto steps = SignedDivisionByConstantInfo::get(divisor);
  Value* quotient = high_product(b, x, b.getInt(steps.Magic), true);
  if (divisor.isNegative() != steps.Magic.isNegative())
    quotient = divisor.isNegative() ? b.CreateSub(quotient, x) : b.CreateAdd(quotient, x);
  quotient = b.CreateAShr(quotient, steps.ShiftAmount);
  return b.CreateAdd(quotient, b.CreateLShr(quotient, 31));
}

/// A reciprocal that is never too large, a step of Newton's, and two corrections.
Value* unsigned_quotient(IRBuilder<>& b, Value* x, Value* y) {
  const auto high = [&](Value* one, Value* other) { return high_product(b, one, other, false); };
  // The margin covers a division that is off by 2.5 units in the last place, as OpenCL allows.
  Value* const nearly_2_to_32 = ConstantFP::get(b.getFloatTy(), 0x1p32 - 0x1p12);
  Value* inverse =
      b.CreateFPToUI(b.CreateFDiv(nearly_2_to_32, b.CreateUIToFP(y, b.getFloatTy())), y->getType());
  inverse = b.CreateAdd(inverse, high(inverse, b.CreateMul(b.CreateNeg(y), inverse)));
  Value* quotient = high(x, inverse);
  for (int correction = 0; correction < 2; ++correction) {
    Value* const is_short = b.CreateICmpUGE(b.CreateSub(x, b.CreateMul(quotient, y)), y);
    quotient = b.CreateAdd(quotient, b.CreateZExt(is_short, y->getType()));
  }
  return quotient;
}

Value* signed_quotient(IRBuilder<>& b, Value* x, Value* y) {
  const auto negated_if = [&](Value* sign, Value* value) {
    return b.CreateSelect(b.CreateIsNeg(sign), b.CreateNeg(value), value);
  };
  return negated_if(b.CreateXor(x, y), unsigned_quotient(b, negated_if(x, x), negated_if(y, y)));
}

template <class Divisor>
Value* result_of(const Instruction& division, IRBuilder<>& b, const Divisor& divisor) {
  const unsigned code = division.getOpcode();
  Value* const x = division.getOperand(0);
  Value* const quotient = code == Instruction::SDiv || code == Instruction::SRem
                              ? signed_quotient(b, x, divisor)
                              : unsigned_quotient(b, x, divisor);
  return code == Instruction::UDiv || code == Instruction::SDiv
             ? quotient
             : b.CreateSub(x, b.CreateMul(quotient, division.getOperand(1)));
}

}  // namespace

void expand_divisions(Module& module) {
  for (Function* const unit : entries_of(module)) {
    const uniformity uniform(*unit, opencl);
    for (Instruction& each : make_early_inc_range(instructions(*unit))) {
      if (!each.isIntDivRem() || !each.getType()->isIntegerTy(32)) continue;
      IRBuilder<> b(&each);
      Value* result = nullptr;
      if (const auto* const divisor = dyn_cast<ConstantInt>(each.getOperand(1))) {
        if (divisor->getValue().abs().ule(1)) continue;
        result = result_of(each, b, divisor->getValue());
      } else {
        if (uniform.contains(*each.getParent())) continue;
        Value* const on_cpu = result_of(each, b, each.getOperand(1));
        Value* const is_cpu = is_built_for_cpu(b);
        result = b.CreateSelect(is_cpu, on_cpu, b.Insert(each.clone()));
      }
      each.replaceAllUsesWith(result);
      each.eraseFromParent();
    }
  }
}

}  // namespace cohort::plugin::gpu::spirv
