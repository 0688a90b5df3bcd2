#include "cpu/shapes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

#include <cohort/abi.hpp>

#include "cpu/markers.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

constexpr shape varying{shape::varying};

constexpr shape uniform(unsigned zero_bits = 0) { return {shape::linear, 0, zero_bits}; }

// Strides wrap, as the values do.
std::uint64_t bits_of(std::int64_t stride) { return static_cast<std::uint64_t>(stride); }

shape scaled(shape a, std::uint64_t factor) {
  return {a.kind, static_cast<std::int64_t>(bits_of(a.stride) * factor),
          a.zero_bits + static_cast<unsigned>(countr_zero(factor))};
}

shape sum(shape a, shape b) {
  return {std::max(a.kind, b.kind), static_cast<std::int64_t>(bits_of(a.stride) + bits_of(b.stride)),
          std::min(a.zero_bits, b.zero_bits)};
}

unsigned width_of(const Value& value) {
  return value.getType()->isIntegerTy() ? value.getType()->getIntegerBitWidth() : 64;
}

shape normalised(shape raw, const Value& value) {
  if (raw.kind == shape::unknown) return {};
  if (raw.kind == shape::varying || (!raw.is_uniform() && width_of(value) > 64)) return varying;
  raw.stride = SignExtend64(bits_of(raw.stride), std::min(width_of(value), 64U));
  raw.zero_bits = std::min(raw.zero_bits, 64U);
  return raw;
}

const ConstantInt* small_constant(const Value* value) {
  const auto* const constant = dyn_cast<ConstantInt>(value);
  return constant != nullptr && constant->getBitWidth() <= 64 ? constant : nullptr;
}

}  // namespace

shape join(shape a, shape b) {
  if (a.kind == shape::unknown || b.kind == shape::unknown) return a.kind == shape::unknown ? b : a;
  if (!a.has_base() || !b.has_base() || a.stride != b.stride) return varying;
  return {std::max(a.kind, b.kind), a.stride, std::min(a.zero_bits, b.zero_bits)};
}

shape shape_analysis::of(const Value* value) const {
  if (isa<Instruction>(value)) return shapes_.lookup(value);
  const ConstantInt* const constant = small_constant(value);
  return uniform(constant != nullptr ? static_cast<unsigned>(countr_zero(constant->getZExtValue())) : 0);
}

std::optional<unsigned> shape_analysis::lane_bits(shape of_value) const {
  if (of_value.kind != shape::linear || of_value.stride < 0 || of_value.stride >> 56 != 0) return {};
  const auto bits = static_cast<unsigned>(bit_width(bits_of(of_value.stride) * (lanes_ - 1)));
  return bits <= of_value.zero_bits ? std::optional(bits) : std::nullopt;
}

bool shape_analysis::solve(slot_shapes& slots) {
  const auto diverges = [&](const BranchInst& branch) {
    const shape condition = of(branch.getCondition());
    return condition.kind != shape::unknown && !condition.is_uniform();
  };
  const auto widen_to = [](shape& known, shape found) {
    const shape old = std::exchange(known, join(known, found));
    return old != known;
  };
  bool slots_changed = false;
  for (bool changed = true; changed;) {
    changed = schedule_.update(diverges);
    for (const BasicBlock* const block : schedule_.order()) {
      for (const Instruction& each : *block) {
        const shape found = normalised(derive(each, slots), each);
        changed |= widen_to(shapes_[&each], found);
        if (marker_of(&each) != marker::save || isa<UndefValue>(each.getOperand(1))) continue;
        const shape saved = of(each.getOperand(1));
        if (widen_to(slots[constant_operand(cast<CallInst>(each), 0)],
                     saved.kind == shape::guarded ? varying : saved))
          changed = slots_changed = true;
      }
    }
  }
  return slots_changed;
}

shape shape_analysis::derive(const Instruction& instruction, const slot_shapes& slots) const {
  if (const auto* const phi = dyn_cast<PHINode>(&instruction)) return of_phi(*phi);
  const auto operands =
      to_vector(map_range(instruction.operand_values(), [&](const Value* each) { return of(each); }));
  if (any_of(operands, [](shape each) { return each.kind == shape::unknown; })) return {};
  if (marker_of(&instruction) != marker::none) return of_call(cast<CallInst>(instruction), slots);
  if (all_of(operands, [](shape each) { return each.is_uniform(); })) return of_uniform_operands(instruction);
  if (!instruction.getType()->isIntOrPtrTy() || !all_of(operands, [](shape each) { return each.has_base(); }))
    return varying;
  const bool is_pure =
      isa<BinaryOperator, CastInst, GetElementPtrInst>(instruction) && !instruction.isIntDivRem();
  if (is_pure && all_of(operands, [](shape each) { return each.stride == 0; })) return {shape::guarded};
  return of_linear_operands(instruction);
}

shape shape_analysis::of_phi(const PHINode& phi) const {
  if (schedule_.gathers_lanes(phi.getParent())) return varying;
  shape all;
  for (const Value* const each : phi.incoming_values()) {
    if (!isa<UndefValue>(each)) all = join(all, of(each));
  }
  return all_of(phi.incoming_values(), IsaPred<UndefValue>) ? uniform() : all;
}

shape shape_analysis::of_call(const CallInst& call, const slot_shapes& slots) const {
  const auto is_uniform = [&](unsigned operand) { return of(call.getArgOperand(operand)).is_uniform(); };
  switch (marker_of(&call)) {
    case marker::lane: return {shape::linear, 1, 64};
    case marker::first_item:
    case marker::frame:
    case marker::active_lanes: return uniform();
    case marker::restore: return slots.lookup_or(constant_operand(call, 0), uniform());
    case marker::ballot: return is_uniform(0) ? uniform() : varying;
    case marker::shuffle: return is_uniform(1) || is_uniform(2) ? uniform() : varying;
    case marker::fold: {
      const bool is_total =
          static_cast<target::fold_kind>(constant_operand(call, 3)) == target::fold_kind::total;
      return is_total && is_uniform(0) ? uniform() : varying;
    }
    default: return varying;
  }
}

/// Uniform means that the vector runs it once.
shape shape_analysis::of_uniform_operands(const Instruction& instruction) const {
  if (instruction.isVolatile() || isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return varying;
  if (isa<CallInst>(instruction) && instruction.mayHaveSideEffects() && !isa<MemIntrinsic>(instruction) &&
      !is_contained({role::work_group_query, role::work_group_memory}, role_of_callee(instruction)))
    return varying;
  if (!instruction.getType()->isIntegerTy()) return uniform();
  const auto zero_bits = [&](unsigned operand) { return of(instruction.getOperand(operand)).zero_bits; };
  unsigned derived = 0;
  switch (instruction.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Or: derived = std::min(zero_bits(0), zero_bits(1)); break;
    case Instruction::Mul: derived = zero_bits(0) + zero_bits(1); break;
    case Instruction::Shl:
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt: derived = zero_bits(0); break;
    default: break;
  }
  return uniform(std::max(derived, computeKnownBits(&instruction, layout_).countMinTrailingZeros()));
}

shape shape_analysis::of_linear_operands(const Instruction& instruction) const {
  const shape a = of(instruction.getOperand(0));
  const Value* const second = instruction.getOperand(instruction.getNumOperands() > 1 ? 1 : 0);
  const shape b = of(second);
  const ConstantInt* const constant = small_constant(second);
  const unsigned width = width_of(*instruction.getOperand(0));
  switch (instruction.getOpcode()) {
    case Instruction::Add: return sum(a, b);
    case Instruction::Sub: return sum(a, scaled(b, ~std::uint64_t{0}));
    case Instruction::Mul: return constant != nullptr ? scaled(a, constant->getZExtValue()) : varying;
    case Instruction::Shl:
      return constant != nullptr && constant->getZExtValue() < width
                 ? scaled(a, std::uint64_t{1} << constant->getZExtValue())
                 : varying;
    case Instruction::Or:
      return cast<PossiblyDisjointInst>(instruction).isDisjoint() ? sum(a, b) : of_bitwise(instruction);
    case Instruction::And:
    case Instruction::Xor: return of_bitwise(instruction);
    case Instruction::LShr:
    case Instruction::AShr: return of_right_shift(instruction);
    case Instruction::UDiv:
    case Instruction::URem:
    case Instruction::SDiv:
    case Instruction::SRem: return of_division(instruction);
    case Instruction::Trunc: return a;
    case Instruction::ZExt:
    case Instruction::SExt: return without_wrap(instruction, width - 1, a);
    case Instruction::Freeze: return {a.kind, a.stride, 0};
    case Instruction::Select: return a.is_uniform() ? join(b, of(instruction.getOperand(2))) : varying;
    case Instruction::GetElementPtr: return of_address(cast<GetElementPtrInst>(instruction));
    case Instruction::ICmp: return of_comparison(cast<ICmpInst>(instruction));
    default: return varying;
  }
}

/// Whether all lanes often lie between two multiples of that.
bool shape_analysis::is_short_beside(shape of_value, std::uint64_t period) const {
  return of_value.stride >= 0 && of_value.stride <= 16 && bits_of(of_value.stride) * (lanes_ - 1) < period;
}

shape shape_analysis::of_division(const Instruction& division) const {
  const shape a = of(division.getOperand(0));
  const shape b = of(division.getOperand(1));
  const unsigned opcode = division.getOpcode();
  if (!b.is_uniform()) return varying;
  if (lane_bits(a).value_or(65) <= b.zero_bits) {
    if (opcode == Instruction::UDiv) return uniform();
    if (opcode == Instruction::URem) return sum(a, b);
  }
  const ConstantInt* const constant = small_constant(division.getOperand(1));
  if (width_of(division) < 32 ||
      !is_short_beside(a, constant != nullptr ? constant->getZExtValue() : UINT64_MAX))
    return varying;
  return {shape::guarded, opcode == Instruction::UDiv || opcode == Instruction::SDiv ? 0 : a.stride};
}

/// For an operation that keeps lanes evenly spaced, unless the operand's low `usable_bits` overflow.
shape shape_analysis::without_wrap(const Instruction& instruction, unsigned usable_bits, shape result) const {
  const shape operand = of(instruction.getOperand(0));
  if (lane_bits(operand).value_or(65) <= usable_bits) return result;
  // The test compares the first lane with the last, so it can see only one wrap.
  const std::uint64_t step = operand.stride < 0 ? 0 - bits_of(operand.stride) : bits_of(operand.stride);
  if (step >> 56 != 0 || static_cast<unsigned>(bit_width(step * (lanes_ - 1))) > usable_bits) return varying;
  result.kind = shape::guarded;
  return result;
}

shape shape_analysis::of_address(const GetElementPtrInst& address) const {
  shape total = of(address.getPointerOperand());
  for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step) {
    const shape index = of(step.getOperand());
    if (index.is_uniform()) continue;
    if (width_of(*step.getOperand()) != layout_.getIndexSizeInBits(0)) return varying;
    total = sum(total, scaled(index, step.getSequentialElementStride(layout_).getFixedValue()));
  }
  return {total.kind, total.stride, 0};
}

shape shape_analysis::of_bitwise(const Instruction& instruction) const {
  const unsigned side = of(instruction.getOperand(0)).is_uniform() ? 1 : 0;
  const shape a = of(instruction.getOperand(side));
  const shape b = of(instruction.getOperand(1 - side));
  if (!b.is_uniform()) return varying;
  const bool is_and = instruction.getOpcode() == Instruction::And;
  const unsigned low = lane_bits(a).value_or(65);
  if (low <= b.zero_bits) return is_and ? uniform(std::max(a.zero_bits, b.zero_bits)) : sum(a, b);
  const ConstantInt* const constant = small_constant(instruction.getOperand(1));
  if (constant == nullptr) return varying;
  if (instruction.getOpcode() == Instruction::Xor && constant->isMinusOne())
    return sum(scaled(a, ~std::uint64_t{0}), uniform());
  if (!is_and) return varying;
  if (low <= constant->getValue().countr_one()) return a;
  // The shifts of an index may have become one with its truncation, which leaves a mask with zeros below.
  const unsigned below = constant->getValue().countr_zero();
  if (!constant->getValue().isShiftedMask() || static_cast<unsigned>(countr_zero(bits_of(a.stride))) < below)
    return varying;
  return without_wrap(instruction, constant->getValue().getActiveBits(), a);
}

shape shape_analysis::of_right_shift(const Instruction& instruction) const {
  const shape a = of(instruction.getOperand(0));
  const ConstantInt* const constant = small_constant(instruction.getOperand(1));
  if (constant == nullptr || constant->getZExtValue() >= width_of(instruction)) return varying;
  const auto count = static_cast<unsigned>(constant->getZExtValue());
  const unsigned zero_bits = a.zero_bits - std::min(a.zero_bits, count);
  if (lane_bits(a).value_or(65) <= count) return uniform(zero_bits);
  if (static_cast<unsigned>(countr_zero(bits_of(a.stride))) < count)
    return count < 32 && is_short_beside(a, std::uint64_t{1} << count) ? shape{shape::guarded} : varying;
  return without_wrap(instruction, width_of(instruction) - 1, {a.kind, a.stride >> count, zero_bits});
}

/// Lanes agree if the bound cannot fall among them.
shape shape_analysis::of_comparison(const ICmpInst& comparison) const {
  const Value* lanes = comparison.getOperand(0);
  const Value* bound = comparison.getOperand(1);
  if (of(lanes).kind != shape::linear || of(bound).kind != shape::linear) return varying;
  if (comparison.isEquality()) return of(lanes).stride == of(bound).stride ? uniform() : varying;
  CmpInst::Predicate predicate = comparison.getPredicate();
  if (of(lanes).is_uniform()) {
    std::swap(lanes, bound);
    predicate = CmpInst::getSwappedPredicate(predicate);
  }
  const unsigned low = lane_bits(of(lanes)).value_or(65);
  if (!of(bound).is_uniform() || low >= width_of(*lanes)) return varying;
  if (ICmpInst::isLT(predicate) || ICmpInst::isGE(predicate))
    return low <= of(bound).zero_bits ? uniform() : varying;
  return low <= computeKnownBits(bound, layout_).countMinTrailingOnes() ? uniform() : varying;
}

}  // namespace cohort::plugin::cpu
