// Loads and stores. Only the addresses of active lanes are written, and only their pages are read.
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
    const forms address = b_.forms_of(address_);
    if (form.kind == shape::guarded && form.stride == 0 && is_load()) {
      const auto broadcast = [&] {
        return b_.splat(b_.copy(instruction_, [&](Value*) { return address.base; }));
      };
      return b_.choose(b_.CreateFreeze(address.guard), broadcast, [&] { return in_turn(); });
    }
    const bool has_gaps = is_interleaved(form, bytes_) && (is_load() || can_mask());
    if (!form.has_base() || (form.stride != bytes_ && !has_gaps)) return scattered();
    Value* is_side_by_side = address.guard != nullptr ? b_.CreateFreeze(address.guard) : b_.getTrue();
    if (has_gaps) {
      const auto spacing = static_cast<unsigned>(form.stride / bytes_);
      return b_.choose(
          b_.CreateAnd(is_whole(), is_side_by_side),
          [&] {
            return is_load() ? load_spaced(address.base, spacing) : store_spaced(address.base, spacing);
          },
          [&] { return scattered(); });
    }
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

  /// In two halves, so as to read nothing before the first lane's element or after the last's.
  Value* load_spaced(Value* first, unsigned spacing) const {
    const unsigned half = b_.lanes / 2 * spacing;
    const unsigned overlap = spacing - 1;
    const auto load = [&](unsigned start) {
      return tagged(b_.CreateAlignedLoad(FixedVectorType::get(type_, half),
                                         b_.CreateConstGEP1_32(type_, first, start), alignment_));
    };
    SmallVector<int, 64> places;
    for (unsigned at = 0; at < 2 * half; at += spacing)
      places.push_back(static_cast<int>(at < half ? at : at + overlap));
    Value* const low = load(0);
    return b_.CreateShuffleVector(low, load(half - overlap), places);
  }

  Value* store_spaced(Value* first, unsigned spacing) const {
    SmallVector<Constant*> is_written;
    for (unsigned at = 0; at < b_.lanes * spacing; ++at) is_written.push_back(b_.getInt1(at % spacing == 0));
    return tagged(
        b_.CreateMaskedStore(b_.CreateShuffleVector(stored(), createReplicatedMask(spacing, b_.lanes)), first,
                             alignment_, ConstantVector::get(is_written)));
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

bool is_interleaved(shape address, std::int64_t bytes) {
  return address.has_base() && address.stride > bytes && address.stride % bytes == 0 &&
         address.stride <= std::min<std::int64_t>(32, 8 * bytes);
}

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

}  // namespace cohort::plugin::cpu
