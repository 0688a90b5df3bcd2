// The collectives of lanes. The members that are there are the active lanes among them.
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

#include <cohort/abi.hpp>

#include "common/shared_name.hpp"
#include "cpu/lane_builder.hpp"
#include "cpu/markers.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;
using target::fold_kind;
using target::operation;

/// Lane i gets element `source(i)` of the two vectors.
Value* permute(lane_builder& b, Value* first, Value* second, function_ref<unsigned(unsigned)> source) {
  SmallVector<int, 64> sources;
  for (unsigned lane = 0; lane < b.lanes; ++lane) sources.push_back(static_cast<int>(source(lane)));
  return b.CreateShuffleVector(first, second, sources);
}

/// Reductions and scans, with the brackets of fold_request::scan_as_tree.
class folder {
 public:
  folder(lane_builder& builder, Value* values, operation op, bool is_signed)
      : b_(builder),
        values_(values),
        type_(values->getType()->getScalarType()),
        op_(op),
        is_signed_(is_signed) {}

  /// Whether what stands in for an absent lane is the same whatever the values.
  bool has_identity() const { return type_->isIntegerTy() || op_ < operation::minimum; }

  /// Folds the lanes of `present` within each aligned run of `size`.
  Value* fold(fold_kind part, Value* present, unsigned size) const {
    Value* values = fill_absent(present);
    for (unsigned half = 1; half < size; half *= 2) {
      if (part == fold_kind::total) {
        values = combine(permute(b_, values, values, [&](unsigned lane) { return lane & ~half; }),
                         permute(b_, values, values, [&](unsigned lane) { return lane | half; }));
        continue;
      }
      const auto last_below = [&](unsigned lane) { return (lane & ~(half - 1)) - 1; };
      if (type_->isIntegerTy()) {
        Value* const earlier = permute(b_, values, b_.splat(identity()), [&](unsigned lane) {
          return (lane & half) != 0 ? last_below(lane) : b_.lanes + lane;
        });
        values = combine(earlier, values);
      } else {
        Value* const earlier = permute(
            b_, values, values, [&](unsigned lane) { return (lane & half) != 0 ? last_below(lane) : lane; });
        values = permute(b_, combine(earlier, values), values,
                         [&](unsigned lane) { return (lane & half) != 0 ? lane : b_.lanes + lane; });
      }
    }
    if (part != fold_kind::exclusive) return values;
    return permute(b_, values, values, [](unsigned lane) { return lane == 0 ? 0 : lane - 1; });
  }

  /// An exclusive scan of integers that starts with `first`.
  Value* fold_onto(Value* first, Value* present) const {
    Value* const before = permute(b_, fold(fold_kind::inclusive, present, b_.lanes), b_.splat(identity()),
                                  [&](unsigned lane) { return lane == 0 ? b_.lanes : lane - 1; });
    return combine(b_.splat(first), before);
  }

  Value* total(Value* present) const {
    if (!type_->isIntegerTy())
      return b_.CreateExtractElement(fold(fold_kind::total, present, b_.lanes), std::uint64_t{0});
    Value* const values = fill_absent(present);
    switch (op_) {
      case operation::plus: return b_.CreateAddReduce(values);
      case operation::multiplies: return b_.CreateMulReduce(values);
      case operation::minimum: return b_.CreateIntMinReduce(values, is_signed_);
      case operation::maximum: return b_.CreateIntMaxReduce(values, is_signed_);
      case operation::bit_and:
      case operation::logical_and: return b_.CreateAndReduce(values);
      case operation::bit_xor: return b_.CreateXorReduce(values);
      default: return b_.CreateOrReduce(values);
    }
  }

 private:
  Constant* identity() const {
    if (!type_->isIntegerTy())
      return op_ == operation::plus ? ConstantFP::getNegativeZero(type_) : ConstantFP::get(type_, 1.0);
    const unsigned width = type_->getIntegerBitWidth();
    switch (op_) {
      case operation::multiplies: return b_.getIntN(width, 1);
      case operation::minimum:
        return b_.getInt(is_signed_ ? APInt::getSignedMaxValue(width) : APInt::getAllOnes(width));
      case operation::maximum:
        return b_.getInt(is_signed_ ? APInt::getSignedMinValue(width) : APInt(width, 0));
      case operation::bit_and:
      case operation::logical_and: return b_.getInt(APInt::getAllOnes(width));
      default: return b_.getIntN(width, 0);
    }
  }

  Value* fill_absent(Value* present) const {
    if (present == b_.all_lanes()) return values_;
    Value* const neutral =
        has_identity() ? identity() : b_.CreateExtractElement(values_, b_.lowest_lane(present));
    return b_.CreateSelect(b_.mask_as_vector(present), values_, b_.splat(neutral));
  }

  Value* combine(Value* earlier, Value* later) const {
    const bool is_integer = type_->isIntegerTy();
    switch (op_) {
      case operation::plus: return is_integer ? b_.CreateAdd(earlier, later) : b_.CreateFAdd(earlier, later);
      case operation::multiplies:
        return is_integer ? b_.CreateMul(earlier, later) : b_.CreateFMul(earlier, later);
      case operation::minimum: return b_.CreateSelect(is_less(later, earlier), later, earlier);
      case operation::maximum: return b_.CreateSelect(is_less(earlier, later), later, earlier);
      case operation::bit_and:
      case operation::logical_and: return b_.CreateAnd(earlier, later);
      case operation::bit_xor: return b_.CreateXor(earlier, later);
      default: return b_.CreateOr(earlier, later);
    }
  }

  Value* is_less(Value* a, Value* b) const {
    return b_.CreateCmp(!type_->isIntegerTy() ? CmpInst::FCMP_OLT
                        : is_signed_          ? CmpInst::ICMP_SLT
                                              : CmpInst::ICMP_ULT,
                        a, b);
  }

  lane_builder& b_;
  Value* values_;
  Type* type_;
  operation op_;
  bool is_signed_;
};

std::optional<operation> operation_of(const AtomicRMWInst& update) {
  switch (update.getOperation()) {
    case AtomicRMWInst::Add: return operation::plus;
    case AtomicRMWInst::And: return operation::bit_and;
    case AtomicRMWInst::Or: return operation::bit_or;
    case AtomicRMWInst::Xor: return operation::bit_xor;
    case AtomicRMWInst::Min:
    case AtomicRMWInst::UMin: return operation::minimum;
    case AtomicRMWInst::Max:
    case AtomicRMWInst::UMax: return operation::maximum;
    default: return std::nullopt;
  }
}

/// The size of the chunks, if each lane names the aligned run that holds it.
unsigned chunk_size(const lane_builder& b, Value* members) {
  const auto* const masks = dyn_cast<Constant>(members);
  const auto mask_of = [&](unsigned lane) {
    const auto* const mask =
        masks != nullptr ? dyn_cast_or_null<ConstantInt>(masks->getAggregateElement(lane)) : nullptr;
    return mask != nullptr ? mask->getZExtValue() : 0;
  };
  const auto size = static_cast<unsigned>(popcount(mask_of(0)));
  const auto names_run = [&](unsigned lane) {
    return mask_of(lane) == maskTrailingOnes<std::uint64_t>(size) << (lane & ~(size - 1));
  };
  return isPowerOf2_32(size) && all_of(seq(b.lanes), names_run) ? size : 0;
}

/// Takes the sets of members one after another. Only lanes that name the same set meet.
Value* fold_each_set(lane_builder& b, const folder& values, fold_kind part, Value* members, Type* type) {
  BasicBlock* const before = b.GetInsertBlock();
  BasicBlock* const loop = b.new_block();
  b.CreateBr(loop);
  b.SetInsertPoint(loop);
  PHINode* const left = b.CreatePHI(b.mask->getType(), 2);
  PHINode* const results = b.CreatePHI(b.wide(type), 2);
  Value* const named = b.CreateExtractElement(members, b.lowest_lane(left));
  Value* const those = b.CreateAnd(b.mask_from_vector(b.CreateICmpEQ(members, b.splat(named))), left);
  Value* const folded =
      part == fold_kind::total ? b.splat(values.total(those)) : values.fold(part, those, b.lanes);
  Value* const merged = b.CreateSelect(b.mask_as_vector(those), folded, results);
  Value* const rest = b.CreateXor(left, those);
  left->addIncoming(b.mask, before);
  left->addIncoming(rest, loop);
  results->addIncoming(Constant::getNullValue(b.wide(type)), before);
  results->addIncoming(merged, loop);
  BasicBlock* const after = b.new_block();
  leave_loop_alone(b.CreateCondBr(b.CreateIsNull(rest), after, loop));
  b.SetInsertPoint(after);
  return merged;
}

forms widen_fold(lane_builder& b, CallInst& call) {
  const folder values(b, b.vector(call.getArgOperand(1)), static_cast<operation>(constant_operand(call, 2)),
                      constant_operand(call, 4) != 0);
  const auto part = static_cast<fold_kind>(constant_operand(call, 3));
  if (b.shapes.of(&call).is_uniform()) return {values.total(b.mask)};
  if (b.shapes.of(call.getArgOperand(0)).is_uniform()) return {.vector = values.fold(part, b.mask, b.lanes)};
  Value* const members = b.vector(call.getArgOperand(0));
  if (const unsigned size = chunk_size(b, members); size != 0 && (values.has_identity() || b.has_all_lanes()))
    return {.vector = values.fold(part, b.mask, size)};
  // Frozen, or a lane's set might not equal itself, and the loop would not end.
  return {.vector = fold_each_set(b, values, part,
                                  b.CreateFreeze(b.CreateTrunc(members, b.wide(b.mask->getType()))),
                                  call.getType())};
}

forms widen_ballot(lane_builder& b, CallInst& call) {
  Value* const votes = b.CreateAnd(b.bits(call.getArgOperand(1)), b.mask);
  if (b.shapes.of(&call).is_uniform()) return {b.CreateZExt(votes, call.getType())};
  Value* const members = b.CreateTrunc(b.vector(call.getArgOperand(0)), b.wide(votes->getType()));
  return {.vector = b.CreateZExt(b.CreateAnd(members, b.splat(votes)), b.wide(call.getType()))};
}

/// x86's permute takes eight words, so each eight of the result choose among all the eights of the source.
Value* read_lanes_by_permute(lane_builder& b, Value* words, Value* sources) {
  const auto eight = [&](Value* of, unsigned first) {
    return b.CreateShuffleVector(of, createSequentialMask(first, 8, 0));
  };
  SmallVector<Value*> results;
  for (unsigned first = 0; first < b.lanes; first += 8) {
    Value* const wanted = eight(sources, first);
    SmallVector<Value*> choices;
    for (unsigned from = 0; from < b.lanes; from += 8)
      choices.push_back(b.CreateIntrinsic(Intrinsic::x86_avx2_permd, {eight(words, from), wanted}));
    for (unsigned bit = 3; choices.size() > 1; ++bit) {
      Value* const is_upper = b.CreateIsNeg(b.CreateShl(wanted, 31 - bit));
      for (unsigned i = 0; i < choices.size(); i += 2)
        choices[i / 2] = b.CreateSelect(is_upper, choices[i + 1], choices[i]);
      choices.truncate(choices.size() / 2);
    }
    results.push_back(choices.front());
  }
  return results.size() == 1 ? results.front() : concatenateVectors(b, results);
}

Value* read_lanes(lane_builder& b, Value* values, Value* sources) {
  if (const auto* const known = dyn_cast<Constant>(sources)) {
    return permute(b, values, values, [&](unsigned lane) {
      const auto* const source = dyn_cast_or_null<ConstantInt>(known->getAggregateElement(lane));
      return source != nullptr ? static_cast<unsigned>(source->getZExtValue()) : lane;
    });
  }
  const StringRef features =
      b.GetInsertBlock()->getParent()->getFnAttribute("target-features").getValueAsString();
  if (values->getType() == sources->getType() && b.lanes >= 8 && b.lanes <= 32 && features.contains("+avx2"))
    return read_lanes_by_permute(b, b.CreateFreeze(values), sources);
  return b.read_in_turn(values, sources);
}

forms widen_shuffle(lane_builder& b, CallInst& call) {
  Value* const value = call.getArgOperand(1);
  Value* const source = call.getArgOperand(2);
  if (b.shapes.of(value).is_uniform()) return {b.base(value)};
  // What an inactive lane holds is unspecified, but it must not be poison.
  Value* const values = b.has_all_lanes() ? b.vector(value) : b.CreateFreeze(b.vector(value));
  if (b.shapes.of(source).is_uniform())
    return {b.CreateExtractElement(values, b.CreateAnd(b.base(source), b.lanes - 1))};

  Value* sources = b.vector(source);
  if (!isa<Constant>(sources)) sources = b.CreateFreeze(sources);
  sources = b.CreateAnd(sources, b.lanes - 1);
  Value* const read = read_lanes(b, values, sources);
  if (b.has_all_lanes()) return {.vector = read};
  // As on fibers, a lane keeps its own value if its source is not there.
  Type* const word = b.getIntNTy(std::max(b.lanes, 32U));
  Value* const present =
      b.CreateLShr(b.splat(b.CreateZExt(b.mask, word)), b.CreateZExt(sources, b.wide(word)));
  return {.vector = b.CreateSelect(b.CreateTrunc(present, b.wide(b.getInt1Ty())), read, values)};
}

void call_resolver(lane_builder& b, CallInst& call) {
  Value* const members = b.spill(b.vector(call.getArgOperand(0)));
  Value* const requests = b.spill(b.vector(call.getArgOperand(2)));
  Value* resolver = b.base(call.getArgOperand(1));
  if (resolver == nullptr)
    resolver = b.CreateExtractElement(b.vector(call.getArgOperand(1)), b.lowest_lane(b.mask));
  const FunctionCallee resolve = call.getModule()->getOrInsertFunction(
      COHORT_SHARED_NAME(scheduler::__cohort_resolve_lanes), b.getVoidTy(), b.getInt64Ty(), b.getPtrTy(),
      b.getPtrTy(), b.getPtrTy());
  b.CreateCall(resolve, {b.CreateZExt(b.mask, b.getInt64Ty()), members, requests, resolver});
}

}  // namespace

bool is_foldable(const AtomicRMWInst& update, const shape_analysis& shapes) {
  return operation_of(update) && !update.isVolatile() && fits_in_lane(update.getType()) &&
         shapes.of(update.getPointerOperand()).is_uniform();
}

/// Lanes that update one integer do so at once, with the results that they would get in turn.
forms widen_atomic(lane_builder& b, AtomicRMWInst& update) {
  const std::optional<operation> op = operation_of(update);
  if (!op || !is_foldable(update, b.shapes)) return b.in_turn(update);
  Value* const amount = update.getValOperand();
  const folder amounts(b, b.vector(amount), *op,
                       is_contained({AtomicRMWInst::Min, AtomicRMWInst::Max}, update.getOperation()));
  Value* const total = amounts.total(b.mask);
  Value* const old = b.copy(update, [&](Value* each) { return each == amount ? total : b.base(each); });
  return {.vector = amounts.fold_onto(old, b.mask)};
}

forms widen_collective(lane_builder& b, CallInst& call) {
  switch (marker_of(&call)) {
    case marker::active_lanes: return {b.CreateZExt(b.mask, call.getType())};
    case marker::ballot: return widen_ballot(b, call);
    case marker::shuffle: return widen_shuffle(b, call);
    case marker::fold: return widen_fold(b, call);
    case marker::meet_lanes: call_resolver(b, call); return {};
    default: return {};  // Lanes in step need no barrier.
  }
}

}  // namespace cohort::plugin::cpu
