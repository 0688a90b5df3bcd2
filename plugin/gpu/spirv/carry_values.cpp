#include "gpu/spirv/carry_values.hpp"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include "common/calls.hpp"
#include "gpu/spirv/built_ins.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

/// A bit for each resumption after which it is still needed.
BitVector where_live(const Instruction& value, ArrayRef<BasicBlock*> resumptions) {
  SmallPtrSet<const BasicBlock*, 16> live;
  SmallVector<const BasicBlock*> left;
  for (const Use& use : value.uses()) {
    const auto* const phi = dyn_cast<PHINode>(use.getUser());
    left.push_back(phi != nullptr ? phi->getIncomingBlock(use)
                                  : cast<Instruction>(use.getUser())->getParent());
  }
  while (!left.empty()) {
    const BasicBlock* const block = left.pop_back_val();
    if (block != value.getParent() && live.insert(block).second) append_range(left, predecessors(block));
  }
  BitVector bits(static_cast<unsigned>(resumptions.size()));
  for (unsigned i = 0; !live.empty() && i < bits.size(); ++i) bits[i] = live.contains(resumptions[i]);
  return bits;
}

/// Whether it gives the same at any time, if its operands are the same.
bool is_timeless(const Instruction& each) {
  if (const auto* const load = dyn_cast<LoadInst>(&each)) {
    const auto* const parameter =
        dyn_cast<Argument>(load->getPointerOperand()->stripInBoundsConstantOffsets());
    return parameter != nullptr && parameter->hasByValAttr() && parameter->onlyReadsMemory();
  }
  const Function* const callee = callee_of(each);
  if (callee != nullptr &&
      (is_built_in(*callee, "__spirv_BuiltIn") || is_built_in(*callee, "__spirv_SpecConstant")))
    return true;
  return !isa<PHINode>(each) && !each.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&each);
}

/// A work-item's ids and parameters, and what a few steps make of them, are cheaper to work out again.
class recipe_book {
 public:
  explicit recipe_book(Function& unit) {
    constexpr unsigned most_steps = 6;
    for (BasicBlock* const block : ReversePostOrderTraversal<Function*>(&unit)) {
      for (const Instruction& each : make_filter_range(*block, is_timeless)) {
        unsigned steps = 1;
        for (const Value* const part : each.operand_values())
          steps += is_at_hand(part) ? 0 : steps_.lookup_or(part, most_steps);
        if (steps <= most_steps) steps_[&each] = steps;
      }
    }
  }

  bool has(const Value* value) const { return steps_.contains(value); }

  Value* make(Value* value, IRBuilder<>& builder) const {
    if (is_at_hand(value)) return value;
    Instruction* const copy = cast<Instruction>(value)->clone();
    for (Use& part : copy->operands()) part = make(part, builder);
    return builder.Insert(copy);
  }

 private:
  static bool is_at_hand(const Value* value) {
    return !isa<Instruction>(value) || cast<Instruction>(value)->getParent()->isEntryBlock();
  }

  DenseMap<const Value*, unsigned> steps_;
};

struct carried_value {
  Instruction* value;
  BitVector live;
  SmallVector<Value*> remade;  ///< For each of those resumptions, unless it takes a shared variable.
};

class shared_variables {
 public:
  AllocaInst* take(const carried_value& each) {
    Type* const type = each.value->getType();
    for (auto& [variable, taken] : all_) {
      if (variable->getAllocatedType() != type || taken.anyCommon(each.live)) continue;
      taken |= each.live;
      return variable;
    }
    return all_
        .emplace_back(IRBuilder<>(&each.value->getFunction()->front().front()).CreateAlloca(type), each.live)
        .first;
  }

 private:
  std::vector<std::pair<AllocaInst*, BitVector>> all_;
};

}  // namespace

void carry_values(Function& unit, ArrayRef<BasicBlock*> resumptions) {
  std::vector<carried_value> carried;
  for (Instruction& each : instructions(unit)) {
    if (each.getParent()->isEntryBlock()) continue;
    if (BitVector live = where_live(each, resumptions); live.any())
      carried.push_back({&each, std::move(live), {}});
  }
  std::vector<Instruction*> starts;
  for (BasicBlock* const each : resumptions) starts.push_back(&each->front());
  const recipe_book recipes(unit);
  for (carried_value& each : carried) {
    if (!recipes.has(each.value)) continue;
    for (const unsigned i : each.live.set_bits()) {
      IRBuilder<> builder(starts[i]);
      each.remade.push_back(recipes.make(each.value, builder));
    }
  }

  shared_variables variables;
  for (const carried_value& each : carried) {
    Type* const type = each.value->getType();
    AllocaInst* const shared = each.remade.empty() ? variables.take(each) : nullptr;
    AllocaInst* const own = DemoteRegToStack(*each.value);
    for (const auto [nth, i] : enumerate(each.live.set_bits())) {
      IRBuilder<> before(resumptions[i]->getSinglePredecessor()->getTerminator());
      IRBuilder<> after(resumptions[i], resumptions[i]->begin());
      if (shared == nullptr) {
        after.SetInsertPoint(cast<Instruction>(each.remade[nth])->getNextNode());
        after.CreateStore(each.remade[nth], own);
      } else {
        before.CreateStore(before.CreateLoad(type, own), shared);
        after.CreateStore(after.CreateLoad(type, shared), own);
      }
    }
  }
}

}  // namespace cohort::plugin::gpu::spirv
