// Each work-item's variables that are not in registers go to its vector's frame.
//
// An array of one type is interleaved: the lanes' elements with the same index lie side by side, so that one
// instruction reaches them all. Anything else lies whole, since its address may be passed on.
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cohort/abi.hpp>

#include "cpu/markers.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

constexpr std::uint64_t most_bytes_per_work_item = 16 << 10;
constexpr std::uint64_t most_elements_filled = 64;

/// Afterwards no such value has to be merged with another, or to outlive a stop.
void demote_what_fits_no_lane(Function& kernel) {
  std::vector<Instruction*> values;
  for (Instruction& each : instructions(kernel)) {
    if (!each.getType()->isVoidTy() && !fits_in_lane(each.getType())) values.push_back(&each);
  }
  for (Instruction* const each : values) {
    if (each->isUsedOutsideOfBlock(each->getParent())) DemoteRegToStack(*each);
  }
  for (Instruction* const each : values) {
    if (auto* const phi = dyn_cast<PHINode>(each)) DemotePHIToStack(phi);
  }
}

/// Every use of a variable, if they are all loads, stores and fills of whole elements.
class element_uses {
 public:
  explicit element_uses(AllocaInst& variable) : layout_(variable.getDataLayout()) { add_users(variable); }

  /// Zero if the variable cannot be interleaved.
  std::uint64_t element_bytes() const {
    const auto is_whole = [&](const MemSetInst* fill) {
      const auto* const length = dyn_cast<ConstantInt>(fill->getLength());
      return length != nullptr && length->getZExtValue() % bytes_ == 0 &&
             length->getZExtValue() / bytes_ <= most_elements_filled &&
             fill->getDestAlign().valueOrOne() >= bytes_ && isa<ConstantInt>(fill->getValue());
    };
    return !has_other_ && isPowerOf2_64(bytes_) && all_of(fills_, is_whole) ? bytes_ : 0;
  }

  void interleave(AllocaInst& variable, Value* first_element, unsigned lanes) {
    IRBuilder<> builder(variable.getContext());
    DenseMap<Value*, Value*> offsets{{&variable, builder.getInt64(0)}};
    for (GetElementPtrInst* const step : steps_) {
      builder.SetInsertPoint(step);
      Value* const from = offsets[step->getPointerOperand()];
      offsets[step] = builder.CreateAdd(from, emitGEPOffset(&builder, layout_, step, true));
    }
    const auto address_of = [&](Value* offset) {
      return builder.CreatePtrAdd(first_element, builder.CreateMul(offset, builder.getInt64(lanes)));
    };
    for (Instruction* const access : accesses_) {
      builder.SetInsertPoint(access);
      Value* const pointer = getLoadStorePointerOperand(access);
      access->replaceUsesOfWith(pointer, address_of(offsets[pointer]));
      setLoadStoreAlignment(access, Align(bytes_));
    }
    for (MemSetInst* const fill : fills_) {
      builder.SetInsertPoint(fill);
      const APInt byte = cast<ConstantInt>(fill->getValue())->getValue();
      Value* const element = builder.getInt(APInt::getSplat(static_cast<unsigned>(8 * bytes_), byte));
      for (std::uint64_t at = 0; at < cast<ConstantInt>(fill->getLength())->getZExtValue(); at += bytes_)
        builder.CreateStore(element,
                            address_of(builder.CreateAdd(offsets[fill->getRawDest()], builder.getInt64(at))));
      fill->eraseFromParent();
    }
    for (GetElementPtrInst* const step : reverse(steps_)) step->eraseFromParent();
  }

 private:
  void add_users(Instruction& pointer) {
    for (Use& use : pointer.uses()) {
      auto* const user = cast<Instruction>(use.getUser());
      if (auto* const step = dyn_cast<GetElementPtrInst>(user); step && step->getType()->isPointerTy()) {
        steps_.push_back(step);
        add_users(*step);
      } else if (auto* const fill = dyn_cast<MemSetInst>(user)) {
        fills_.push_back(fill);
      } else if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
        const std::uint64_t bytes = layout_.getTypeStoreSize(getLoadStoreType(user)).getKnownMinValue();
        has_other_ |= (bytes_ != 0 && bytes != bytes_) ||
                      getLoadStoreAlignment(user) < std::max<std::uint64_t>(bytes, 1);
        bytes_ = bytes;
        accesses_.push_back(user);
      } else {
        has_other_ = true;
      }
    }
  }

  const DataLayout& layout_;
  std::vector<GetElementPtrInst*> steps_;  ///< Each after the one that it starts from.
  std::vector<Instruction*> accesses_;
  std::vector<MemSetInst*> fills_;
  std::uint64_t bytes_ = 0;
  bool has_other_ = false;
};

}  // namespace

bool fits_in_lane(const Type* type) {
  return type->isPointerTy() || type->isFloatTy() || type->isDoubleTy() || type->is16bitFPTy() ||
         (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
}

maybe_bailout place_private_memory(Function& kernel, unsigned lanes, frame_layout& frame) {
  demote_what_fits_no_lane(kernel);
  std::vector<AllocaInst*> variables;
  for (Instruction& each : make_early_inc_range(instructions(kernel))) {
    if (auto* const variable = dyn_cast<AllocaInst>(&each)) variables.push_back(variable);
    if (each.isLifetimeStartOrEnd()) each.eraseFromParent();
  }
  for (AllocaInst* const variable : variables) {
    const std::uint64_t bytes = alignTo(
        variable->getAllocationSize(kernel.getDataLayout()).value_or(TypeSize::getZero()).getKnownMinValue(),
        variable->getAlign());
    if (frame.bytes() / lanes + bytes > most_bytes_per_work_item ||
        variable->getAlign() > target::frame_alignment)
      return bailout{"its private arrays take more than 16 KiB, or are aligned to more than 128 bytes"};
    element_uses uses(*variable);
    const std::uint64_t element = uses.element_bytes();
    IRBuilder<> builder(variable);
    const std::uint64_t start =
        frame.take(bytes * lanes, std::max(variable->getAlign(), frame_layout::alignment_for(bytes * lanes)));
    Value* const lane = builder.CreateZExt(call_marker(builder, marker::lane, builder.getInt32Ty(), {}),
                                           builder.getInt64Ty());
    Value* const own = builder.CreatePtrAdd(
        call_marker(builder, marker::frame, builder.getPtrTy(), {}),
        builder.CreateAdd(builder.CreateMul(lane, builder.getInt64(element != 0 ? element : bytes)),
                          builder.getInt64(start)));
    element != 0 ? uses.interleave(*variable, own, lanes) : variable->replaceAllUsesWith(own);
    variable->eraseFromParent();
  }
  return {};
}

}  // namespace cohort::plugin::cpu
