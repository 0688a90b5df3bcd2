// LLVM's back end would have an atomic order only the kind of memory that it is in, and none if its pointer
// is generic. It also lacks loads, stores and exchanges of reals and pointers.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "gpu/spirv/built_ins.hpp"
#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

class atomic_writer {
 public:
  explicit atomic_writer(Instruction& atomic) : b_(&atomic) {
    enum : unsigned { all_devices, device, work_group };
    const StringRef name = atomic.getContext()
                               .getSyncScopeName(getAtomicSyncScopeID(&atomic).value_or(SyncScope::System))
                               .value_or("");
    scope_ = b_.getInt32(name.empty() ? all_devices : name == "device" ? device : work_group);
  }

  Value* write(Instruction& atomic) {
    if (auto* const fence = dyn_cast<FenceInst>(&atomic))
      return call_built_in(b_, "__spirv_MemoryBarrier", b_.getVoidTy(),
                           {scope_, semantics(fence->getOrdering())}, b_.getInt8Ty());
    if (auto* const load = dyn_cast<LoadInst>(&atomic)) {
      Type* const word = word_for(load->getType());
      return b_.CreateBitOrPointerCast(
          call("Load", word, word, load->getPointerOperand(), {semantics(load->getOrdering())}),
          load->getType());
    }
    if (auto* const store = dyn_cast<StoreInst>(&atomic)) {
      Value* const word = bits_of(store->getValueOperand());
      return call("Store", b_.getVoidTy(), word->getType(), store->getPointerOperand(),
                  {semantics(store->getOrdering()), word});
    }
    if (auto* const exchange = dyn_cast<AtomicCmpXchgInst>(&atomic)) return write(*exchange);
    auto& update = cast<AtomicRMWInst>(atomic);
    const bool adds_reals = update.getOperation() == AtomicRMWInst::FAdd;
    Value* const operand = adds_reals ? update.getValOperand() : bits_of(update.getValOperand());
    return b_.CreateBitOrPointerCast(
        call(name_of_update(update.getOperation()), operand->getType(), operand->getType(),
             update.getPointerOperand(), {semantics(update.getOrdering()), operand}),
        update.getType());
  }

 private:
  Value* write(AtomicCmpXchgInst& exchange) {
    Value* const expected = bits_of(exchange.getCompareOperand());
    Value* const found =
        call("CompareExchange", expected->getType(), expected->getType(), exchange.getPointerOperand(),
             {semantics(exchange.getMergedOrdering()), semantics(exchange.getFailureOrdering()),
              bits_of(exchange.getNewValOperand()), expected});
    Value* const old = b_.CreateBitOrPointerCast(found, exchange.getCompareOperand()->getType());
    Value* const succeeded = b_.CreateICmpEQ(found, expected);
    for (User* const user : make_early_inc_range(exchange.users())) {
      auto* const part = dyn_cast<ExtractValueInst>(user);
      if (part == nullptr) continue;
      part->replaceAllUsesWith(part->getIndices()[0] == 0 ? old : succeeded);
      part->eraseFromParent();
    }
    Value* const pair = PoisonValue::get(exchange.getType());
    return exchange.use_empty() ? pair
                                : b_.CreateInsertValue(b_.CreateInsertValue(pair, old, 0), succeeded, 1);
  }

  Value* semantics(AtomicOrdering order) {
    constexpr unsigned local_and_global = 0x300;
    switch (order) {
      case AtomicOrdering::Acquire: return b_.getInt32(local_and_global | 0x2);
      case AtomicOrdering::Release: return b_.getInt32(local_and_global | 0x4);
      case AtomicOrdering::AcquireRelease: return b_.getInt32(local_and_global | 0x8);
      case AtomicOrdering::SequentiallyConsistent: return b_.getInt32(local_and_global | 0x10);
      default: return b_.getInt32(0);
    }
  }

  Type* word_for(Type* type) { return b_.getIntNTy(type->isPointerTy() ? 64 : type->getScalarSizeInBits()); }
  Value* bits_of(Value* value) { return b_.CreateBitOrPointerCast(value, word_for(value->getType())); }

  Value* call(StringRef name, Type* result, Type* pointee, Value* address, ArrayRef<Value*> rest) {
    // SPIR-V has no atomics on private memory but through a generic pointer.
    if (address->getType()->getPointerAddressSpace() == private_space)
      address = b_.CreateAddrSpaceCast(address, b_.getPtrTy(generic_space));
    SmallVector<Value*> arguments{address, scope_};
    append_range(arguments, rest);
    return call_built_in(b_, "__spirv_Atomic" + name, result, arguments, pointee);
  }

  IRBuilder<> b_;
  Value* scope_;
};

}  // namespace

StringRef name_of_update(AtomicRMWInst::BinOp operation) {
  switch (operation) {
    case AtomicRMWInst::Xchg: return "Exchange";
    case AtomicRMWInst::Add: return "IAdd";
    case AtomicRMWInst::Sub: return "ISub";
    case AtomicRMWInst::And: return "And";
    case AtomicRMWInst::Or: return "Or";
    case AtomicRMWInst::Xor: return "Xor";
    case AtomicRMWInst::Min: return "SMin";
    case AtomicRMWInst::Max: return "SMax";
    case AtomicRMWInst::UMin: return "UMin";
    case AtomicRMWInst::UMax: return "UMax";
    case AtomicRMWInst::FAdd: return "FAddEXT";
    default: return {};
  }
}

void lower_atomics(Module& module) {
  for (Function& function : module) {
    const auto atomics =
        to_vector(make_filter_range(make_pointer_range(instructions(function)),
                                    [](const Instruction* each) { return each->isAtomic(); }));
    for (Instruction* const each : atomics) {
      if (any_of(each->operand_values(),
                 [](const Value* part) { return part->getType()->getScalarSizeInBits() == 64; }) ||
          each->getType()->isPointerTy() || each->getType()->getScalarSizeInBits() == 64)
        add_fact(function, fact::aspect, "atomic64");
      each->replaceAllUsesWith(atomic_writer(*each).write(*each));
      each->eraseFromParent();
    }
  }
}

}  // namespace cohort::plugin::gpu::spirv
