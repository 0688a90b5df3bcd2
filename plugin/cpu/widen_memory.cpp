// Loads, stores and atomics. Only the addresses of active lanes are touched.
#include <llvm/Analysis/VectorUtils.h>

#include "cpu/lane_builder.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

/// A load or a store.
class access {
 public:
  access(lane_builder& builder, Instruction& instruction)
      : b_(builder),
        instruction_(instruction),
        address_(getLoadStorePointerOperand(&instruction)),
        type_(getLoadStoreType(&instruction)),
        bytes_(static_cast<std::int64_t>(
            instruction.getDataLayout().getTypeStoreSize(type_).getKnownMinValue())),
        alignment_(commonAlignment(getLoadStoreAlignment(&instruction), static_cast<std::uint64_t>(bytes_))) {
  }

  bool has_vector_form() const {
    return !instruction_.isAtomic() && !instruction_.isVolatile() && fits_in_lane(type_) &&
           b_.storable(type_) == type_;
  }

  /// Returns the vector that a load gives.
  Value* write() {
    const shape form = b_.shapes.of(address_);
    if (!form.has_base() || form.stride != bytes_) return scattered();
    const forms address = b_.forms_of(address_);
    Value* is_side_by_side = address.guard != nullptr ? b_.CreateFreeze(address.guard) : b_.getTrue();
    if (!can_mask()) is_side_by_side = b_.CreateAnd(is_whole(), is_side_by_side);
    return b_.choose(is_side_by_side, [&] { return side_by_side(address.base); }, [&] { return in_turn(); });
  }

 private:
  bool is_load() const { return isa<LoadInst>(instruction_); }
  Value* stored() const { return b_.vector(instruction_.getOperand(0)); }
  Value* is_whole() const { return b_.CreateICmpEQ(b_.mask, b_.all_lanes()); }
  Value* in_turn() const { return b_.in_turn(instruction_).vector; }

  /// Without mask registers, some processors take longer over a masked store than over a store for each lane.
  bool can_mask() const {
    return is_load() ? b_.target.isLegalMaskedLoad(b_.wide(type_), alignment_, 0)
                     : b_.has_mask_registers() && b_.target.isLegalMaskedStore(b_.wide(type_), alignment_, 0);
  }

  Value* tagged(Instruction* made) const {
    made->copyMetadata(instruction_, {LLVMContext::MD_tbaa, LLVMContext::MD_nontemporal});
    return made;
  }

  Value* side_by_side(Value* first) const {
    VectorType* const type = b_.wide(type_);
    if (b_.has_all_lanes() || !can_mask())
      return is_load() ? tagged(b_.CreateAlignedLoad(type, first, alignment_))
                       : tagged(b_.CreateAlignedStore(stored(), first, alignment_));
    Value* const active = b_.mask_as_vector(b_.mask);
    return tagged(is_load()
                      ? b_.CreateMaskedLoad(type, first, alignment_, active, Constant::getNullValue(type))
                      : b_.CreateMaskedStore(stored(), first, alignment_, active));
  }

  Value* scattered() const {
    VectorType* const type = b_.wide(type_);
    const auto addresses = [&] { return b_.vector(address_); };
    if (is_load() && b_.target.isLegalMaskedGather(type, alignment_) &&
        !b_.target.forceScalarizeMaskedGather(type, alignment_))
      return tagged(b_.CreateMaskedGather(type, addresses(), alignment_, b_.mask_as_vector(b_.mask),
                                          Constant::getNullValue(type)));
    if (!is_load() && b_.target.isLegalMaskedScatter(type, alignment_) &&
        !b_.target.forceScalarizeMaskedScatter(type, alignment_))
      return tagged(b_.CreateMaskedScatter(stored(), addresses(), alignment_, b_.mask_as_vector(b_.mask)));
    return in_turn();
  }

  lane_builder& b_;
  Instruction& instruction_;
  Value* address_;
  Type* type_;
  std::int64_t bytes_;
  Align alignment_;
};

}  // namespace

forms widen_load(lane_builder& b, LoadInst& load) {
  if (b.shapes.of(&load).is_uniform()) return widen_arithmetic(b, load);
  access each(b, load);
  return each.has_vector_form() && !load.use_empty() ? forms{.vector = each.write()} : b.in_turn(load);
}

void widen_store(lane_builder& b, StoreInst& store) {
  access each(b, store);
  if (b.shapes.of(&store).is_uniform()) {
    widen_arithmetic(b, store);
  } else if (!each.has_vector_form()) {
    b.in_turn(store);
  } else if (Value* const value = store.getValueOperand();
             b.shapes.of(store.getPointerOperand()).is_uniform()) {
    // The last lane's value stays, as on fibers.
    Value* const last = b.CreateExtractElement(b.vector(value), b.highest_lane(b.mask));
    b.copy(store, [&](Value* operand) { return operand == value ? last : b.base(operand); });
  } else {
    each.write();
  }
}

/// Lanes that add to one counter do so at once, with the results that they would get in turn.
forms widen_atomic(lane_builder& b, AtomicRMWInst& update) {
  Value* const amount = update.getValOperand();
  if (update.getOperation() != AtomicRMWInst::Add || update.isVolatile() || !fits_in_lane(update.getType()) ||
      !b.shapes.of(update.getPointerOperand()).is_uniform())
    return b.in_turn(update);
  Value* const sums = running_sums(b, b.vector(amount));
  Value* const total = b.CreateExtractElement(sums, b.lanes - 1);
  Value* const old = b.copy(update, [&](Value* each) { return each == amount ? total : b.base(each); });
  return {.vector = b.CreateAdd(b.splat(old), b.CreateSub(sums, b.vector(amount)))};
}

}  // namespace cohort::plugin::cpu
