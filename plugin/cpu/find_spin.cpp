// A loop that polls is taken for a spin-wait unless it only counts up to a bound.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include "cpu/markers.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

/// What a value is made from within one loop.
struct sources {
  bool has_counter = false;
  bool has_load = false;
  bool has_other = false;

  sources(const Value* value, const Loop& loop) {
    SmallVector<const Value*> left{value};
    SmallPtrSet<const Value*, 16> seen;
    while (!left.empty()) {
      const auto* const each = dyn_cast<Instruction>(left.pop_back_val());
      if (each == nullptr || !loop.contains(each) || !seen.insert(each).second) continue;
      if (isa<PHINode>(each)) {
        (each->getParent() == loop.getHeader() ? has_counter : has_other) = true;
      } else if (isa<LoadInst>(each) && !may_poll(*each)) {
        has_load |= !each->hasMetadata(LLVMContext::MD_invariant_load);
      } else {
        has_other |= each->mayReadOrWriteMemory();
      }
      append_range(left, each->operand_values());
    }
  }

  bool is_counter() const { return has_counter && !has_load && !has_other; }
};

/// The bound may be read from memory.
bool compares_counter(const Value* condition, const Loop& loop) {
  if (sources(condition, loop).is_counter()) return true;
  const auto* const comparison = dyn_cast<ICmpInst>(condition);
  if (comparison == nullptr) return false;
  const sources left(comparison->getOperand(0), loop);
  const sources right(comparison->getOperand(1), loop);
  return (left.is_counter() && !right.has_other) || (right.is_counter() && !left.has_other);
}

bool only_counts(const Loop& loop, const DominatorTree& dominators) {
  SmallVector<Loop::Edge> exits;
  loop.getExitEdges(exits);
  erase_if(exits, [](const Loop::Edge& edge) { return isa<UnreachableInst>(edge.second->getTerminator()); });
  return !exits.empty() && all_of(exits, [&](const Loop::Edge& edge) {
    return dominators.dominates(edge.first, loop.getLoopLatch()) &&
           compares_counter(cast<BranchInst>(edge.first->getTerminator())->getCondition(), loop);
  });
}

}  // namespace

bool may_poll(const Instruction& instruction) {
  const auto* const call = dyn_cast<CallBase>(&instruction);
  if (isa<FenceInst>(instruction) || (call != nullptr && call->isInlineAsm())) return true;
  return !instruction.use_empty() &&
         (instruction.isAtomic() || instruction.isVolatile() || marker_of(&instruction) == marker::in_turn);
}

maybe_bailout find_spin(Function& region, optimiser& passes) {
  const LoopInfo& loops = passes.get<LoopAnalysis>(region);
  for (const Instruction& each : instructions(region)) {
    if (!may_poll(each)) continue;
    for (const Loop* loop = loops.getLoopFor(each.getParent()); loop != nullptr;
         loop = loop->getParentLoop()) {
      if (!only_counts(*loop, passes.get<DominatorTreeAnalysis>(region)))
        return bailout{"a loop may be waiting for another work-item", each.getDebugLoc()};
    }
  }
  return {};
}

}  // namespace cohort::plugin::cpu
