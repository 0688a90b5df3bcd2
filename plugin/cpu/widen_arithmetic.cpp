// Everything but memory and collectives. What has no vector form is done for each lane in turn.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

#include "cpu/external_calls.hpp"
#include "cpu/lane_builder.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

bool is_uniform(const lane_builder& b, const Value* value) { return b.shapes.of(value).is_uniform(); }

/// Lane 0 may be inactive, so the work-item's promises of no overflow do not hold for a base.
Value* copy_for_base(lane_builder& b, Instruction& instruction, function_ref<Value*(Value*)> operand) {
  if (const auto* const bitwise = dyn_cast<PossiblyDisjointInst>(&instruction);
      bitwise && bitwise->isDisjoint())
    return b.CreateAdd(operand(instruction.getOperand(0)), operand(instruction.getOperand(1)));
  Instruction* const plain = instruction.clone();
  plain->dropPoisonGeneratingAnnotations();
  Value* const result = b.copy(*plain, operand);
  plain->deleteValue();
  return result;
}

Value* guard_of(lane_builder& b, Instruction& instruction, Value* base) {
  Value* guard = b.getTrue();
  for (Value* const each : instruction.operand_values()) {
    if (Value* const inherited = b.forms_of(each).guard) guard = b.CreateAnd(inherited, guard);
  }
  const bool may_wrap = isa<ZExtInst, SExtInst>(instruction) || instruction.getOpcode() == Instruction::And ||
                        instruction.getOpcode() == Instruction::LShr ||
                        instruction.getOpcode() == Instruction::AShr;
  if (!may_wrap) return guard;
  Value* const last_lane = b.getInt64(b.lanes - 1);
  Value* const last = copy_for_base(
      b, instruction, [&](Value* each) { return b.step(b.base(each), last_lane, b.shapes.of(each).stride); });
  return b.CreateAnd(b.CreateICmpEQ(last, b.step(base, last_lane, b.shapes.of(&instruction).stride)), guard);
}

/// The lanes from `first` on, or none if that is 0.
Value* lanes_from(lane_builder& b, Value* first) {
  Value* const before = b.CreateSub(first, ConstantInt::get(first->getType(), 1));
  Value* const count =
      b.CreateBinaryIntrinsic(Intrinsic::umin, before, ConstantInt::get(first->getType(), b.lanes - 1));
  return b.CreateShl(b.CreateShl(b.all_lanes(), 1), b.CreateZExtOrTrunc(count, b.getIntNTy(b.lanes)));
}

/// The mask of a comparison of consecutive numbers with one bound needs no vector.
Value* compare_in_scalars(lane_builder& b, ICmpInst& comparison) {
  Value* numbers = comparison.getOperand(0);
  Value* bound = comparison.getOperand(1);
  CmpInst::Predicate predicate = comparison.getPredicate();
  if (is_uniform(b, numbers)) {
    std::swap(numbers, bound);
    predicate = CmpInst::getSwappedPredicate(predicate);
  }
  const shape form = b.shapes.of(numbers);
  Type* const type = numbers->getType();
  if (form.kind != shape::linear || form.stride != 1 || !is_uniform(b, bound) || !type->isIntegerTy() ||
      type->getIntegerBitWidth() < 8)
    return nullptr;
  Value* const first = b.CreateFreeze(b.base(numbers));
  Value* const limit = b.CreateFreeze(b.base(bound));
  // The answer is lane 0's, and flips where the numbers cross the bound and where they wrap.
  Value* mask = b.CreateSExt(b.CreateICmp(predicate, first, limit), b.getIntNTy(b.lanes));
  const auto flip_at = [&](Value* number) {
    mask = b.CreateXor(mask, lanes_from(b, b.CreateSub(number, first)));
  };
  if (comparison.isEquality() || ICmpInst::isLT(predicate) || ICmpInst::isGE(predicate)) flip_at(limit);
  if (comparison.isEquality() || ICmpInst::isGT(predicate) || ICmpInst::isLE(predicate))
    flip_at(b.CreateAdd(limit, ConstantInt::get(type, 1)));
  if (!comparison.isEquality() && !b.shapes.lane_bits(form)) {
    const unsigned width = type->getIntegerBitWidth();
    flip_at(b.getInt(ICmpInst::isSigned(predicate) ? APInt::getSignedMinValue(width) : APInt(width, 0)));
  }
  return mask;
}

/// A condition as a mask, if that is as cheap as a vector.
Value* as_mask(lane_builder& b, Instruction& instruction) {
  if (auto* const comparison = dyn_cast<ICmpInst>(&instruction)) return compare_in_scalars(b, *comparison);
  if (none_of(instruction.operand_values(), [&](Value* each) { return b.forms_of(each).bits != nullptr; }))
    return nullptr;
  const auto operand = [&](unsigned index) { return b.bits(instruction.getOperand(index)); };
  if (instruction.isBitwiseLogicOp())
    return b.CreateBinOp(cast<BinaryOperator>(instruction).getOpcode(), operand(0), operand(1));
  if (isa<FreezeInst>(instruction)) return operand(0);
  if (!isa<SelectInst>(instruction)) return nullptr;
  Value* const chosen = operand(0);
  return b.CreateOr(b.CreateAnd(chosen, operand(1)), b.CreateAnd(b.CreateNot(chosen), operand(2)));
}

Value* widen_intrinsic(lane_builder& b, IntrinsicInst& call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  if (!isTriviallyVectorizable(id) || is_library_call(id)) return nullptr;
  SmallVector<Value*> arguments;
  for (const Use& each : call.args()) {
    const bool stays_scalar = isVectorIntrinsicWithScalarOpAtArg(id, each.getOperandNo(), nullptr);
    if (stays_scalar && !is_uniform(b, each)) return nullptr;
    arguments.push_back(stays_scalar ? b.base(each) : b.vector(each));
  }
  if (arguments.size() == 2 && !isa<FPMathOperator>(call) &&
      arguments[0]->getType() == b.wide(call.getType()))
    return b.CreateBinaryIntrinsic(id, arguments[0], arguments[1]);  // This one folds constants.
  return b.CreateIntrinsic(b.wide(call.getType()), id, arguments,
                           isa<FPMathOperator>(call) ? FMFSource(&call) : FMFSource());
}

bool fits_32_bits(const Value* value, const DataLayout& layout) {
  return value->getType()->isIntegerTy(64) && computeKnownBits(value, layout).countMinLeadingZeros() >= 32;
}

/// Ids and lane masks have 64 bits but seldom need them, and half as many fill half the registers.
Value* in_32_bits(lane_builder& b, Instruction& instruction) {
  const auto fits = [&](const Value* each) { return fits_32_bits(each, instruction.getDataLayout()); };
  const auto narrow = [&](Value* each) {
    if (!each->getType()->isIntegerTy(64)) return b.vector(each);
    const shape form = b.shapes.of(each);
    if (form.kind != shape::linear) return b.CreateTrunc(b.vector(each), b.wide(b.getInt32Ty()));
    return b.spread(b.CreateTrunc(b.base(each), b.getInt32Ty()), form.stride);
  };
  Value* const first = instruction.getOperand(0);
  if (const auto* const comparison = dyn_cast<ICmpInst>(&instruction)) {
    if (!fits(first) || !fits(comparison->getOperand(1))) return nullptr;
    return b.CreateICmp(comparison->getUnsignedPredicate(), narrow(first), narrow(comparison->getOperand(1)));
  }
  if (!fits(&instruction)) return nullptr;
  Value* result = nullptr;
  const unsigned opcode = instruction.getOpcode();
  if (instruction.isBitwiseLogicOp() || opcode == Instruction::Add || opcode == Instruction::Sub ||
      opcode == Instruction::Mul) {
    result = b.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode), narrow(first),
                           narrow(instruction.getOperand(1)));
  } else if (isa<SelectInst>(instruction)) {
    result =
        b.CreateSelect(narrow(first), narrow(instruction.getOperand(1)), narrow(instruction.getOperand(2)));
  } else if (const auto* const call = dyn_cast<IntrinsicInst>(&instruction); call != nullptr && fits(first)) {
    if (call->getIntrinsicID() == Intrinsic::ctpop)
      result = b.CreateUnaryIntrinsic(Intrinsic::ctpop, narrow(first));
    if (call->getIntrinsicID() == Intrinsic::ctlz)
      result = b.CreateAdd(b.CreateBinaryIntrinsic(Intrinsic::ctlz, narrow(first), b.getFalse()),
                           b.splat(b.getInt32(32)));
  }
  return result != nullptr ? b.CreateZExt(result, b.wide(instruction.getType())) : nullptr;
}

/// Null if there is no such instruction.
Value* as_vector(lane_builder& b, Instruction& instruction) {
  const auto fits = [](const Value* each) { return fits_in_lane(each->getType()); };
  if (!fits(&instruction) || !all_of(instruction.operand_values(), fits)) return nullptr;
  if (Value* const result = widen_math(b, instruction)) return result;
  if (Value* const narrow = in_32_bits(b, instruction)) return narrow;
  if (auto* const call = dyn_cast<IntrinsicInst>(&instruction)) return widen_intrinsic(b, *call);
  if (!isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst, GetElementPtrInst>(
          instruction) ||
      instruction.getOpcode() == Instruction::FRem)
    return nullptr;
  const auto* const select = dyn_cast<SelectInst>(&instruction);
  if (select != nullptr && is_uniform(b, select->getCondition()))
    return b.CreateSelect(b.base(instruction.getOperand(0)), b.vector(instruction.getOperand(1)),
                          b.vector(instruction.getOperand(2)));
  const bool keeps_scalars =
      isa<GetElementPtrInst>(instruction) &&
      !all_of(instruction.operand_values(), [&](Value* each) { return is_uniform(b, each); });
  return b.copy(
      instruction,
      [&](Value* each) { return keeps_scalars && is_uniform(b, each) ? b.base(each) : b.vector(each); },
      b.wide(instruction.getType()));
}

}  // namespace

bool is_library_call(Intrinsic::ID id) {
  using namespace Intrinsic;
  return is_contained({sin,   cos, tan,  asin,  acos, atan, atan2, sinh,   cosh,    tanh,  exp,   exp2,
                       exp10, log, log2, log10, pow,  powi, ldexp, lround, llround, lrint, llrint},
                      id);
}

forms widen_arithmetic(lane_builder& b, Instruction& instruction) {
  const shape form = b.shapes.of(&instruction);
  const auto base = [&](Value* each) { return b.base(each); };
  if (form.is_uniform() &&
      all_of(instruction.operand_values(), [&](Value* each) { return is_uniform(b, each); }))
    return {b.copy(instruction, base)};
  if (instruction.isIntDivRem() && form.kind != shape::linear && fits_in_lane(instruction.getType()))
    return widen_division(b, instruction);
  if (may_have_vector_form(instruction))
    return {.vector = widen_external_call(b, cast<CallInst>(instruction))};
  forms made;
  if (form.has_base()) made.base = copy_for_base(b, instruction, base);
  if (form.kind == shape::linear) return made;
  if (form.kind == shape::guarded) made.guard = guard_of(b, instruction, made.base);
  if (instruction.getType()->isIntegerTy(1)) made.bits = as_mask(b, instruction);
  // Wide numbers fill so many registers that it is quicker to spread the mask.
  if (made.bits != nullptr && instruction.getOperand(0)->getType()->isIntegerTy(64) &&
      !isa<Constant>(made.bits) &&
      !all_of(instruction.operand_values(), [&](Value* each) { return isa<Constant>(b.base(each)); }))
    return made;
  made.vector = as_vector(b, instruction);
  if (made.vector != nullptr) return made;
  const forms in_turn = b.in_turn(instruction);
  return {made.base, made.guard, in_turn.vector, nullptr, in_turn.array};
}

}  // namespace cohort::plugin::cpu
