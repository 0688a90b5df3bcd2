#include "cpu/schedule.hpp"

#include <llvm/IR/CFG.h>

#include "cpu/markers.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

bool waits_for_others(Instruction& instruction) {
  const marker kind = marker_of(&instruction);
  return has_members(kind) ||
         (kind == marker::leave && constant_operand(cast<CallInst>(instruction), 0) != 0);
}

SmallPtrSet<BasicBlock*, 16> blocks_before_collectives(Function& region) {
  SmallVector<BasicBlock*> left;
  for (BasicBlock& block : region) {
    if (any_of(block, waits_for_others)) left.push_back(&block);
  }
  SmallPtrSet<BasicBlock*, 16> found;
  while (!left.empty()) {
    BasicBlock* const block = left.pop_back_val();
    if (found.insert(block).second) append_range(left, predecessors(block));
  }
  return found;
}

/// Takes the block that became ready last, so that a branch's arms are not mixed with other code.
std::vector<BasicBlock*> sort_blocks(Function& region, const LoopInfo& loops) {
  const auto before_collectives = blocks_before_collectives(region);
  std::vector<BasicBlock*> order;
  std::vector<BasicBlock*> ways_out;
  std::vector<BasicBlock*> ready{&region.getEntryBlock()};
  DenseMap<BasicBlock*, unsigned> edges_seen;
  const Loop* open = nullptr;
  while (!ready.empty()) {
    const auto next =
        find_if(reverse(ready), [&](BasicBlock* each) { return open == nullptr || open->contains(each); });
    BasicBlock* const block = order.emplace_back(*next);
    ready.erase(std::next(next).base());
    open = loops.getLoopFor(block);
    while (open != nullptr && open->getLoopLatch() == block) open = open->getParentLoop();

    auto onward = to_vector(successors(block));
    // Lanes that are on their way to return get there before the others meet.
    if (onward.size() == 2 && !before_collectives.contains(onward[0])) std::swap(onward[0], onward[1]);
    for (BasicBlock* const each : onward) {
      const unsigned forward_edges = loops.isLoopHeader(each) ? 1 : pred_size(each);
      if (++edges_seen[each] == forward_edges)
        (leave_of(*each) != nullptr ? ways_out : ready).push_back(each);
    }
  }
  append_range(order, ways_out);
  return order;
}

}  // namespace

CallInst* leave_of(BasicBlock& block) {
  Instruction* const last = block.back().getPrevNode();
  return last != nullptr && marker_of(last) == marker::leave ? cast<CallInst>(last) : nullptr;
}

schedule::schedule(Function& region, const LoopInfo& loops)
    : loops_(loops),
      order_(sort_blocks(region, loops)),
      waiting_(end() + 1, BitVector(end() + 1)),
      may_be_skipped_(end() + 1) {
  for (const auto [place, block] : enumerate(order_)) places_[block] = static_cast<unsigned>(place);
}

/// Control goes to the first of `candidates`. Lanes are sure to be there only if it is `taken`.
bool schedule::pass_on(BitVector candidates, int taken) {
  const int first = candidates.find_first();
  if (first < 0) return false;
  const auto place = static_cast<unsigned>(first);
  candidates.reset(place);
  const bool grows = candidates.test(waiting_[place]) || (first != taken && !may_be_skipped_[place]);
  waiting_[place] |= candidates;
  if (first != taken) may_be_skipped_.set(place);
  return grows;
}

bool schedule::update(function_ref<bool(const BranchInst&)> diverges) {
  bool has_grown = false;
  for (unsigned place = 0; place < end(); ++place) {
    if (may_be_skipped_[place]) has_grown |= pass_on(waiting_[place], -1);
    const Instruction* const last = order_[place]->getTerminator();
    if (isa<ReturnInst>(last)) has_grown |= pass_on(BitVector(waiting_[place]).set(end()), -1);
    const auto* const branch = dyn_cast<BranchInst>(last);
    if (branch == nullptr) continue;
    if (branch->isConditional() && diverges(*branch)) {
      BitVector candidates = waiting_[place];
      for (const BasicBlock* const each : branch->successors()) candidates.set(place_of(each));
      has_grown |= pass_on(candidates, -1);
      continue;
    }
    for (const BasicBlock* const each : branch->successors())
      has_grown |= pass_on(BitVector(waiting_[place]).set(place_of(each)), static_cast<int>(place_of(each)));
  }
  return has_grown;
}

bool schedule::gathers_lanes(const BasicBlock* block) const {
  return any_of(predecessors(block),
                [&](const BasicBlock* from) { return waiting_[place_of(from)][place_of(block)]; });
}

bool schedule::outlasts_others(unsigned place) const {
  const auto has_waiting = [&](const BasicBlock* block) { return waiting_[place][place_of(block)]; };
  for (const Loop* loop = loops_.getLoopFor(order_[place]); loop != nullptr; loop = loop->getParentLoop()) {
    if (any_of(loop->blocks(), has_waiting)) return false;
    SmallVector<BasicBlock*> exits;
    loop->getExitBlocks(exits);
    if (any_of(exits, has_waiting)) return true;
  }
  return false;
}

BitVector schedule::ahead_of_waiting(unsigned place) const {
  BitVector reached = waiting_[place];
  reached.reset(end());
  auto left = to_vector(reached.set_bits());
  while (!left.empty()) {
    for (const BasicBlock* const each : successors(order_[left.pop_back_val()])) {
      if (!reached[place_of(each)]) left.push_back(place_of(each));
      reached.set(place_of(each));
    }
  }
  return reached;
}

}  // namespace cohort::plugin::cpu
