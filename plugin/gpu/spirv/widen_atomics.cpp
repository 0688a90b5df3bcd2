// SPIR-V's atomics are on words of 4 or 8 bytes. Any other, and any operation that it lacks, becomes a loop
// that exchanges such a word.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

class word_around {
 public:
  word_around(Instruction& atomic, Value* address, Type* type)
      : b_(&atomic), atomic_(atomic), type_(type), bits_(b_.getIntNTy(type->getScalarSizeInBits())) {
    const bool is_narrow = bits_->getIntegerBitWidth() < 32;
    word_ = is_narrow ? b_.getInt32Ty() : bits_;
    Value* const before =
        is_narrow ? b_.CreateAnd(b_.CreatePtrToInt(address, b_.getInt64Ty()), 3) : b_.getInt64(0);
    // LLVM would take a step out of a small variable for a step of zero.
    address_ = is_narrow ? b_.CreateIntrinsic(address->getType(), Intrinsic::ptrmask,
                                              {address, b_.getInt64(~std::uint64_t{3})})
                         : address;
    shift_ = b_.CreateTrunc(b_.CreateShl(before, 3), word_);
  }

  Value* load(AtomicOrdering order) { return part_of(load_word(order)); }

  /// Returns the value that it replaced.
  Value* update(AtomicOrdering order, function_ref<Value*(IRBuilderBase&, Value*)> updated) {
    Value* const first = load_word(AtomicOrdering::Monotonic);
    BasicBlock* const before = atomic_.getParent();
    BasicBlock* const after = before->splitBasicBlock(&atomic_);
    BasicBlock* const loop = BasicBlock::Create(b_.getContext(), "", before->getParent(), after);
    before->getTerminator()->setSuccessor(0, loop);
    b_.SetInsertPoint(loop);
    PHINode* const seen = b_.CreatePHI(word_, 2);
    Value* const old = part_of(seen);
    const auto placed = [&](Value* part) {
      return b_.CreateShl(b_.CreateZExt(b_.CreateBitCast(part, bits_), word_), shift_);
    };
    Value* const wanted = b_.CreateOr(b_.CreateXor(seen, placed(old)), placed(updated(b_, old)));
    Value* const outcome = b_.CreateAtomicCmpXchg(
        address_, seen, wanted, {}, order, AtomicCmpXchgInst::getStrongestFailureOrdering(order), scope());
    seen->addIncoming(first, before);
    seen->addIncoming(b_.CreateExtractValue(outcome, 0), loop);
    b_.CreateCondBr(b_.CreateExtractValue(outcome, 1), after, loop);
    return old;
  }

 private:
  SyncScope::ID scope() const { return getAtomicSyncScopeID(&atomic_).value_or(SyncScope::System); }
  Value* part_of(Value* word) {
    return b_.CreateBitCast(b_.CreateTrunc(b_.CreateLShr(word, shift_), bits_), type_);
  }
  Value* load_word(AtomicOrdering order) {
    LoadInst* const made = b_.CreateLoad(word_, address_);
    made->setAtomic(order, scope());
    return made;
  }

  IRBuilder<> b_;
  Instruction& atomic_;
  Type* type_;
  Type* bits_;
  Type* word_;
  Value* address_;
  Value* shift_;
};

bool is_narrow(const Value* value) {
  return !value->getType()->isPointerTy() && value->getType()->getScalarSizeInBits() < 32;
}

/// Null if SPIR-V has it as it is.
Value* replacement_of(Instruction& atomic) {
  if (auto* const load = dyn_cast<LoadInst>(&atomic); load && is_narrow(load))
    return word_around(atomic, load->getPointerOperand(), load->getType()).load(load->getOrdering());
  if (auto* const store = dyn_cast<StoreInst>(&atomic); store && is_narrow(store->getValueOperand())) {
    Value* const value = store->getValueOperand();
    return word_around(atomic, store->getPointerOperand(), value->getType())
        .update(store->getOrdering(), [&](IRBuilderBase&, Value*) { return value; });
  }
  if (auto* const update = dyn_cast<AtomicRMWInst>(&atomic);
      update && (is_narrow(update) || name_of_update(update->getOperation()).empty())) {
    return word_around(atomic, update->getPointerOperand(), update->getType())
        .update(update->getOrdering(), [&](IRBuilderBase& builder, Value* old) {
          return buildAtomicRMWValue(update->getOperation(), builder, old, update->getValOperand());
        });
  }
  auto* const exchange = dyn_cast<AtomicCmpXchgInst>(&atomic);
  if (exchange == nullptr || !is_narrow(exchange->getCompareOperand())) return nullptr;
  Value* const expected = exchange->getCompareOperand();
  Value* const old = word_around(atomic, exchange->getPointerOperand(), expected->getType())
                         .update(exchange->getMergedOrdering(), [&](IRBuilderBase& builder, Value* found) {
                           return builder.CreateSelect(builder.CreateICmpEQ(found, expected),
                                                       exchange->getNewValOperand(), found);
                         });
  IRBuilder<> builder(&atomic);
  return builder.CreateInsertValue(builder.CreateInsertValue(PoisonValue::get(atomic.getType()), old, 0),
                                   builder.CreateICmpEQ(old, expected), 1);
}

}  // namespace

void widen_atomics(Module& module) {
  for (Function& function : module) {
    for (Instruction* const each : to_vector(make_pointer_range(instructions(function)))) {
      Value* const made = each->isAtomic() ? replacement_of(*each) : nullptr;
      if (made == nullptr) continue;
      if (!each->use_empty()) each->replaceAllUsesWith(made);
      each->eraseFromParent();
    }
  }
}

}  // namespace cohort::plugin::gpu::spirv
