#include "cpu/screen.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/CommandLine.h>

#include "common/shared_name.hpp"
#include "cpu/markers.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

cl::opt<bool> checks("cohort-check", cl::desc("Instrument kernels, as cohort++ --check does"));

bool is_screenable(const Instruction& step) {
  if (step.isAtomic() || step.isVolatile()) return false;
  const auto* const call = dyn_cast<CallBase>(&step);
  if (call == nullptr || call->doesNotAccessMemory() || call->doesNotReturn()) return true;
  if (const auto* const copy = dyn_cast<MemIntrinsic>(call)) return isa<ConstantInt>(copy->getLength());
  if (const auto* const intrinsic = dyn_cast<IntrinsicInst>(call)) return intrinsic->isAssumeLikeIntrinsic();
  if (marker_of(call) != marker::none) return marker_of(call) != marker::in_turn;
  return is_contained({role::work_group_query, role::work_group_memory}, role_of_callee(*call));
}

/// The vector's own memory, the runtime's state, or a constant.
bool needs_no_screen(const Value* address) {
  const Value* const object = getUnderlyingObject(address, 0);
  const auto* const variable = dyn_cast<GlobalVariable>(object);
  return marker_of(object) == marker::frame || isa<Argument>(object) ||
         (variable != nullptr && (variable->isConstant() || variable->isThreadLocal()));
}

void screen(lane_builder& b, Value* address, std::uint64_t bytes, bool writes, Value* first_item) {
  if (bytes == 0 || needs_no_screen(address)) return;
  const auto call = [&](StringRef hook, SmallVector<Value*> arguments) {
    arguments.append(
        {b.CreateZExt(b.mask, b.getInt64Ty()), first_item, b.getInt64(bytes), b.getInt32(writes ? 1 : 0)});
    const auto types = map_to_vector(arguments, [](const Value* each) { return each->getType(); });
    CallInst* const made = b.CreateCall(b.GetInsertBlock()->getModule()->getOrInsertFunction(
                                            hook, FunctionType::get(b.getVoidTy(), types, false)),
                                        arguments);
    made->addFnAttr(Attribute::NoMerge);  // Its return address stands for its line.
    return nullptr;
  };
  const auto each_lane = [&] {
    return call(COHORT_SHARED_NAME(scheduler::__cohort_screen_lanes), {b.spill(b.vector(address))});
  };
  const shape form = b.shapes.of(address);
  if (!form.has_base()) {
    each_lane();
    return;
  }
  const forms known = b.forms_of(address);
  const auto row = [&] {
    return call(COHORT_SHARED_NAME(scheduler::__cohort_screen_row),
                {known.base, ConstantInt::getSigned(b.getInt64Ty(), form.stride)});
  };
  b.choose(known.guard != nullptr ? b.CreateFreeze(known.guard) : b.getTrue(), row, each_lane);
}

}  // namespace

bool is_checked_build() { return checks; }

maybe_bailout find_unscreenable(const Function& kernel) {
  for (const Instruction& each : instructions(kernel)) {
    if (!is_screenable(each))
      return bailout{"under --check, it has an atomic, or a call that touches memory", each.getDebugLoc()};
  }
  return {};
}

void screen_accesses(lane_builder& b, Instruction& instruction, Value* first_item) {
  if (auto* const block = dyn_cast<MemIntrinsic>(&instruction)) {
    const std::uint64_t bytes = cast<ConstantInt>(block->getLength())->getZExtValue();
    if (auto* const copy = dyn_cast<MemTransferInst>(block))
      screen(b, copy->getRawSource(), bytes, false, first_item);
    return screen(b, block->getRawDest(), bytes, true, first_item);
  }
  Value* const address = getLoadStorePointerOperand(&instruction);
  if (address == nullptr || instruction.hasMetadata(LLVMContext::MD_invariant_load)) return;
  screen(b, address, instruction.getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction)),
         isa<StoreInst>(instruction), first_item);
}

}  // namespace cohort::plugin::cpu
