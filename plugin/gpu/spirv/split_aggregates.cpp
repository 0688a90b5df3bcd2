// LLVM's back end loses track of a structure that goes through a phi.
#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "gpu/refusals.hpp"
#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

Type* aggregate_moved_by(const Instruction& each) {
  Type* const type = isa<StoreInst>(each) ? each.getOperand(0)->getType() : each.getType();
  return type->isAggregateType() && isa<PHINode, SelectInst, FreezeInst, LoadInst, StoreInst>(each) ? type
                                                                                                    : nullptr;
}

/// Does for one member what `whole` does for all.
Value* for_member(Instruction& whole, Type* type, unsigned index, IRBuilder<InstSimplifyFolder>& b) {
  Type* const member = ExtractValueInst::getIndexedType(type, index);
  const auto of_operand = [&](unsigned operand) {
    return b.CreateExtractValue(whole.getOperand(operand), index);
  };
  b.SetInsertPoint(&whole);
  if (isa<FreezeInst>(whole)) return b.CreateFreeze(of_operand(0));
  if (isa<SelectInst>(whole)) return b.CreateSelect(whole.getOperand(0), of_operand(1), of_operand(2));
  if (const auto* const phi = dyn_cast<PHINode>(&whole)) {
    PHINode* const made = b.CreatePHI(member, phi->getNumIncomingValues());
    for (const auto [i, from] : enumerate(phi->blocks())) {
      b.SetInsertPoint(from->getTerminator());
      const bool is_repeated = made->getBasicBlockIndex(from) >= 0;
      made->addIncoming(
          is_repeated ? made->getIncomingValueForBlock(from) : of_operand(static_cast<unsigned>(i)), from);
    }
    return made;
  }
  const auto offset = static_cast<std::uint64_t>(
      whole.getDataLayout().getIndexedOffsetInType(type, {b.getInt32(0), b.getInt32(index)}));
  Value* const address = b.CreateInBoundsPtrAdd(getLoadStorePointerOperand(&whole), b.getInt64(offset));
  const Align alignment = commonAlignment(getLoadStoreAlignment(&whole), offset);
  if (isa<LoadInst>(whole)) return b.CreateAlignedLoad(member, address, alignment, whole.isVolatile());
  return b.CreateAlignedStore(of_operand(0), address, alignment, whole.isVolatile());
}

/// By one level. Returns whether there was any.
bool split_once(Function& unit) {
  IRBuilder<InstSimplifyFolder> b(unit.getContext(), InstSimplifyFolder(unit.getDataLayout()));
  const auto moves = to_vector(make_pointer_range(make_filter_range(instructions(unit), aggregate_moved_by)));
  for (Instruction* const whole : moves) {
    Type* const type = aggregate_moved_by(*whole);
    Value* joined = PoisonValue::get(type);
    Instruction* const place = isa<PHINode>(whole) ? &*whole->getParent()->getFirstInsertionPt() : whole;
    for (unsigned i = 0; i < (type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements());
         ++i) {
      Value* const member = for_member(*whole, type, i, b);
      if (!isa<StoreInst>(whole))
        joined = InsertValueInst::Create(joined, member, i, "", place->getIterator());
    }
    if (!isa<StoreInst>(whole)) whole->replaceAllUsesWith(joined);
    whole->eraseFromParent();
  }
  return !moves.empty();
}

}  // namespace

void split_aggregates(Module& module) {
  for (Function* const unit : entries_of(module)) {
    while (split_once(*unit)) {
    }
  }
}

}  // namespace cohort::plugin::gpu::spirv
