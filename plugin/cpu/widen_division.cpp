// Division by a variable, which no vector instruction does for integers.
#include "cpu/lane_builder.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

bool is_signed(const Instruction& division) {
  return division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
}

bool is_quotient(const Instruction& division) {
  return division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::UDiv;
}

/// For numbers of up to 32 bits it is exact, and it cannot trap on what an inactive lane holds.
Value* through_doubles(lane_builder& b, const Instruction& division, Value* dividend, Value* divisor,
                       bool has_sign) {
  Type* const real = b.wide(b.getDoubleTy());
  const auto convert = [&](Value* whole) {
    return has_sign ? b.CreateSIToFP(whole, real) : b.CreateUIToFP(whole, real);
  };
  Value* const numerator = convert(dividend);
  Value* const ratio = b.CreateFDiv(numerator, convert(divisor));
  Value* const quotient =
      has_sign ? b.CreateFPToSI(ratio, dividend->getType()) : b.CreateFPToUI(ratio, dividend->getType());
  return is_quotient(division) ? quotient : b.CreateSub(dividend, b.CreateMul(quotient, divisor));
}

Value* in_every_lane(lane_builder& b, Instruction& division) {
  Value* const dividend = b.vector(division.getOperand(0));
  Value* const divisor = b.vector(division.getOperand(1));
  const auto* const constant = dyn_cast<ConstantInt>(division.getOperand(1));
  const bool is_narrow = division.getType()->getIntegerBitWidth() <= 32;
  const auto plainly = [&](Value* left, Value* right) {
    return b.CreateBinOp(static_cast<Instruction::BinaryOps>(division.getOpcode()), left, right);
  };
  const bool cannot_trap = constant != nullptr && !constant->isMinusOne() && !constant->isZero();
  if (cannot_trap && (is_narrow || constant->getValue().isPowerOf2())) return plainly(dividend, divisor);
  if (is_narrow) return through_doubles(b, division, dividend, divisor, is_signed(division));

  // Most numbers of 64 bits are indices, and small.
  Value* const is_large = b.CreateIsNotNull(b.CreateLShr(b.CreateOr(dividend, divisor), 31));
  return b.choose(
      b.CreateIsNull(b.CreateAnd(b.mask_from_vector(is_large), b.mask)),
      [&] {
        Value* const left = b.CreateTrunc(dividend, b.wide(b.getInt32Ty()));
        Value* const right = b.CreateTrunc(divisor, left->getType());
        const bool is_small = cannot_trap && constant->getValue().isIntN(31);
        return b.CreateZExt(is_small ? plainly(left, right) : through_doubles(b, division, left, right, true),
                            dividend->getType());
      },
      [&] { return b.in_turn(division).vector; });
}

}  // namespace

forms widen_division(lane_builder& b, Instruction& division) {
  const shape form = b.shapes.of(&division);
  if (form.kind != shape::guarded) return {.vector = in_every_lane(b, division)};

  // The lanes have one quotient unless a multiple of the divisor lies among them.
  Value* const dividend = division.getOperand(0);
  Value* const first = b.CreateFreeze(b.base(dividend));
  Value* const divisor = b.base(division.getOperand(1));
  Value* const span =
      b.step(Constant::getNullValue(first->getType()), b.getInt64(b.lanes - 1), b.shapes.of(dividend).stride);
  Value* const remainder = b.CreateURem(first, divisor);
  Value* const last = b.CreateAdd(first, span);
  Value* guard =
      b.CreateAnd(b.CreateICmpUGT(b.CreateSub(divisor, remainder), span), b.CreateICmpUGE(last, first));
  if (is_signed(division)) guard = b.CreateAnd(guard, b.CreateIsNotNeg(b.CreateOr(last, divisor)));
  if (Value* const inherited = b.forms_of(dividend).guard)
    guard = b.CreateAnd(guard, b.CreateFreeze(inherited));
  Value* const base = is_quotient(division) ? b.CreateUDiv(first, divisor) : remainder;
  return {
      base, guard,
      b.choose(
          guard, [&] { return b.spread(base, form.stride); }, [&] { return in_every_lane(b, division); })};
}

}  // namespace cohort::plugin::cpu
