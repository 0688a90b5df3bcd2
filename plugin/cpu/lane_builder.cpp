#include "cpu/lane_builder.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/MDBuilder.h>

#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {

using namespace llvm;

/// A loop over the active lanes, in which values can be had as scalars.
class lane_builder::lane_loop {
 public:
  explicit lane_loop(lane_builder& builder) : b_(builder), way_in_(b_.CreateBr(b_.new_block())) {
    b_.SetInsertPoint(way_in_->getSuccessor(0));
    Value* const start = b_.has_all_lanes() ? b_.getInt64(0) : b_.mask;
    state_ = b_.CreatePHI(start->getType(), 2);
    state_->addIncoming(start, way_in_->getParent());
    lane_ = b_.has_all_lanes() ? state_ : b_.lowest_lane(state_);
  }

  Value* lane() const { return lane_; }
  Value* take_scratch() { return b_.scratch(scratch_used_++); }

  /// A step or two of address arithmetic is done again, which is quicker than reading vectors of pointers.
  Value* scalar(Value* value, unsigned depth = 0) {
    const shape form = b_.shapes.of(value);
    if (form.kind == shape::linear) return b_.step(b_.base(value), lane_, form.stride);
    if (Value* const known = known_.lookup(value)) return known;
    auto& made = cast<Instruction>(*value);
    Value* const result = depth < 4 && is_cheap(made)
                              ? b_.copy(
                                    made, [&](Value* each) { return scalar(each, depth + 1); })
                              : read(value);
    return known_[value] = result;
  }

  void close() {
    Value* const one = ConstantInt::get(state_->getType(), 1);
    const bool counts = b_.has_all_lanes();
    Value* const next = counts ? b_.CreateAdd(state_, one) : b_.CreateAnd(state_, b_.CreateSub(state_, one));
    state_->addIncoming(next, b_.GetInsertBlock());
    BasicBlock* const after = b_.new_block();
    Value* const is_done = b_.CreateICmpEQ(next, ConstantInt::get(next->getType(), counts ? b_.lanes : 0));
    leave_loop_alone(b_.CreateCondBr(is_done, after, state_->getParent()));
    b_.SetInsertPoint(after);
  }

 private:
  bool is_cheap(const Instruction& made) const {
    const auto needs_reading = [&](const Value* each) { return b_.shapes.of(each).kind != shape::linear; };
    if (isa<GetElementPtrInst, ZExtInst, SExtInst>(made)) return true;
    return (made.isBitwiseLogicOp() || made.isShift() || made.getOpcode() == Instruction::Add ||
            made.getOpcode() == Instruction::Mul) &&
           count_if(made.operand_values(), needs_reading) <= 1;
  }

  Value* read(Value* value) {
    Type* const type = value->getType();
    if (Value* const array = b_.forms_of(value).array)
      return b_.CreateLoad(type, b_.CreateGEP(type, array, lane_));
    Value* const array = take_scratch();
    {
      const InsertPointGuard here(b_);
      b_.SetInsertPoint(way_in_);
      b_.CreateAlignedStore(b_.to_storable(b_.vector(value)), array, Align(32));
    }
    Type* const stored = b_.storable(type);
    return b_.CreateTrunc(b_.CreateLoad(stored, b_.CreateGEP(stored, array, lane_)), type);
  }

  lane_builder& b_;
  BranchInst* way_in_;
  PHINode* state_;
  Value* lane_;
  DenseMap<Value*, Value*> known_;
  unsigned scratch_used_ = 0;
};

lane_builder::lane_builder(BasicBlock& entry, const shape_analysis& analysis,
                           const TargetTransformInfo& machine)
    : IRBuilder(&entry, TargetFolder(entry.getDataLayout())),
      shapes(analysis),
      target(machine),
      lanes(analysis.lanes()),
      entry_(entry) {}

ConstantInt* lane_builder::all_lanes() { return getInt(APInt::getAllOnes(lanes)); }

bool lane_builder::has_mask_registers() const {
  return target.isTypeLegal(FixedVectorType::get(Type::getInt1Ty(getContext()), 8));
}

Value* lane_builder::mask_as_vector(Value* bits) {
  if (has_mask_registers() || isa<Constant>(bits)) return CreateBitCast(bits, wide(getInt1Ty()));
  // The back end would turn that cast into several instructions for each lane.
  SmallVector<std::uint32_t, 64> own_bits;
  for (unsigned lane = 0; lane < lanes; ++lane) own_bits.push_back(1U << lane % 32);
  const auto word = [&](unsigned first) {
    return splat(CreateZExtOrTrunc(CreateLShr(bits, first), getInt32Ty()));
  };
  Value* const words =
      lanes <= 32 ? word(0) : CreateSelect(mask_as_vector(getInt64(UINT32_MAX)), word(0), word(32));
  return CreateIsNotNull(CreateAnd(words, ConstantDataVector::get(getContext(), own_bits)));
}

Value* lane_builder::mask_from_vector(Value* conditions) {
  // Poison in an inactive lane would spread to the whole integer.
  const auto* const constant = dyn_cast<Constant>(conditions);
  if (constant == nullptr || constant->containsUndefOrPoisonElement()) conditions = CreateFreeze(conditions);
  return CreateBitCast(conditions, getIntNTy(lanes));
}

Value* lane_builder::lowest_lane(Value* bits) {
  return CreateZExt(CreateBinaryIntrinsic(Intrinsic::cttz, bits, getTrue()), getInt64Ty());
}

Value* lane_builder::highest_lane(Value* bits) {
  return CreateSub(getInt64(lanes - 1),
                   CreateZExt(CreateBinaryIntrinsic(Intrinsic::ctlz, bits, getTrue()), getInt64Ty()));
}

Value* lane_builder::step(Value* base, Value* count, std::int64_t stride) {
  if (stride == 0) return base;
  Value* const offset = CreateMul(count, ConstantInt::getSigned(count->getType(), stride));
  return base->getType()->isPtrOrPtrVectorTy() ? CreatePtrAdd(base, offset)
                                               : CreateAdd(base, CreateTrunc(offset, base->getType()));
}

forms lane_builder::forms_of(Value* value) const {
  return isa<Instruction>(value) ? forms_.lookup(value) : forms{value};
}

Value* lane_builder::vector(Value* value) {
  const forms known = forms_of(value);
  if (known.vector != nullptr) return known.vector;
  if (known.bits != nullptr) return mask_as_vector(known.bits);
  return spread(known.base, shapes.of(value).stride);
}

Value* lane_builder::spread(Value* base, std::int64_t stride) {
  return step(stride != 0 && base->getType()->isPointerTy() ? base : splat(base),
              CreateStepVector(wide(getInt64Ty())), stride);
}

Value* lane_builder::bits(Value* condition) {
  const forms known = forms_of(condition);
  if (known.bits != nullptr) return known.bits;
  if (shapes.of(condition).is_uniform()) return CreateSExt(CreateFreeze(known.base), getIntNTy(lanes));
  return mask_from_vector(vector(condition));
}

Value* lane_builder::copy(const Instruction& instruction, function_ref<Value*(Value*)> operand, Type* type) {
  const auto operands =
      to_vector(map_range(instruction.operands(), [&](const Use& each) { return operand(each.get()); }));
  Instruction* const made = instruction.clone();
  for (auto [use, value] : zip(made->operands(), operands)) use.set(value);
  if (type != nullptr) {
    made->mutateType(type);
    made->dropUnknownNonDebugMetadata(LLVMContext::MD_fpmath);
  }
  if (Constant* const folded = ConstantFoldInstruction(made, entry_.getDataLayout())) {
    made->deleteValue();
    return folded;
  }
  return Insert(made);
}

Value* lane_builder::choose(Value* condition, step_function likely, step_function otherwise) {
  if (const auto* const known = dyn_cast<ConstantInt>(condition))
    return known->isOne() ? likely() : otherwise();
  BasicBlock* const arms[] = {new_block(), new_block()};
  const step_function bodies[] = {likely, otherwise};
  BasicBlock* const join = new_block();
  CreateCondBr(condition, arms[0], arms[1], MDBuilder(getContext()).createBranchWeights(8, 1));
  PHINode* result = nullptr;
  for (const auto [arm, body] : zip(arms, bodies)) {
    SetInsertPoint(arm);
    if (Value* const value = body(); value != nullptr && !value->getType()->isVoidTy()) {
      if (result == nullptr) result = PHINode::Create(value->getType(), 2, "", join);
      result->addIncoming(value, GetInsertBlock());
    }
    CreateBr(join);
  }
  SetInsertPoint(join);
  return result;
}

forms lane_builder::in_turn(Instruction& instruction) {
  Type* const type = instruction.getType();
  lane_loop loop(*this);
  Value* const result = copy(instruction, [&](Value* each) { return loop.scalar(each); });
  if (instruction.use_empty()) {
    loop.close();
    return {};
  }
  const bool fits = fits_in_lane(type);
  Value* const array = fits ? loop.take_scratch() : variable(ArrayType::get(type, lanes));
  CreateStore(fits ? to_storable(result) : result, CreateGEP(storable(type), array, loop.lane()));
  loop.close();
  if (!fits) return {.array = array};
  return {.vector = CreateTrunc(CreateAlignedLoad(wide(storable(type)), array, Align(32)), wide(type))};
}

Value* lane_builder::read_in_turn(Value* values, Value* sources) {
  Type* const type = values->getType()->getScalarType();
  Type* const index = sources->getType()->getScalarType();
  Value* const from = spill(values);
  Value* const indices = spill(sources);
  lane_loop loop(*this);
  Value* const source = CreateZExt(CreateLoad(index, CreateGEP(index, indices, loop.lane())), getInt64Ty());
  CreateStore(CreateLoad(type, CreateGEP(type, from, source)), CreateGEP(type, scratch(2), loop.lane()));
  loop.close();
  return CreateAlignedLoad(values->getType(), scratch(2), Align(32));
}

Value* lane_builder::spill(Value* vector) {
  Value* const array = scratch(spills_++ % 2);
  CreateAlignedStore(to_storable(vector), array, Align(32));
  return array;
}

AllocaInst* lane_builder::variable(Type* type) {
  IRBuilder<> at_entry(&entry_, entry_.begin());
  return at_entry.CreateAlloca(type);
}

Value* lane_builder::scratch(unsigned index) {
  while (scratch_.size() <= index) {
    scratch_.push_back(variable(ArrayType::get(getInt64Ty(), lanes)));
    scratch_.back()->setAlignment(Align(32));
  }
  return scratch_[index];
}

BasicBlock* lane_builder::new_block() { return BasicBlock::Create(getContext(), "", entry_.getParent()); }

Type* lane_builder::storable(Type* scalar) {
  if (!scalar->isIntegerTy() || !fits_in_lane(scalar)) return scalar;
  return getIntNTy(std::max(8U, bit_ceil(scalar->getIntegerBitWidth())));
}

Value* lane_builder::to_storable(Value* value) {
  return CreateZExt(value, value->getType()->getWithNewType(storable(value->getType()->getScalarType())));
}

void leave_loop_alone(Instruction* back_edge) {
  LLVMContext& context = back_edge->getContext();
  const auto hint = [&](StringRef name) {
    return MDNode::get(context, {MDString::get(context, name),
                                 ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), 1))});
  };
  MDNode* const loop = MDNode::getDistinct(
      context, {nullptr, MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable")),
                hint("llvm.loop.isvectorized")});
  loop->replaceOperandWith(0, loop);
  back_edge->setMetadata(LLVMContext::MD_loop, loop);
}

}  // namespace cohort::plugin::cpu
