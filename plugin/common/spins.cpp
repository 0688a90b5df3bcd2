// Lanes in step cannot wait for each other, nor one vector for the next. So a loop that polls must be shown
// to end without help from its own work-group: it counts, or its end does not depend on what it polls, or it
// retries a compare-exchange, or nothing up to the next barrier could write what it waits for.
#include "common/spins.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "common/exchange_loops.hpp"
#include "common/roles.hpp"

namespace cohort::plugin {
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

/// All within a loop that decides when it ends, by a value or by a branch. Exits that count are left out.
class exit_slice {
 public:
  exit_slice(const Loop& loop, const DominatorTree& dominators) : loop_(loop), dominators_(dominators) {
    SmallVector<Loop::Edge> exits;
    loop.getExitEdges(exits);
    for (const auto& [from, to] : exits) {
      if (isa<UnreachableInst>(to->getTerminator())) continue;
      has_exit = true;
      if (!is_in_every_turn(from) ||
          !compares_counter(cast<BranchInst>(from->getTerminator())->getCondition(), loop))
        members_.insert(from->getTerminator());
    }
    for (std::size_t i = 0; i < members_.size(); ++i) add_causes_of(*members_[i]);
  }

  bool has_exit = false;
  bool reads_plain_memory = false;
  SmallVector<Instruction*> polls;

 private:
  bool is_in_every_turn(const BasicBlock* block) const {
    return dominators_.dominates(block, loop_.getLoopLatch());
  }

  void add_causes_of(Instruction& each) {
    const bool is_collective = is_of_lanes(each);
    if (may_poll(each)) {
      polls.push_back(&each);
    } else if (!is_collective && each.mayReadFromMemory()) {
      reads_plain_memory |= !each.hasMetadata(LLVMContext::MD_invariant_load);
    }
    for (Value* const operand : each.operand_values()) {
      if (auto* const made = dyn_cast<Instruction>(operand); made && loop_.contains(made))
        members_.insert(made);
    }
    BasicBlock* const block = each.getParent();
    if (block == loop_.getHeader()) return;
    const DomTreeNode* start = dominators_.getNode(block)->getIDom();
    if (isa<PHINode>(each)) return add_branches(start->getBlock(), block);
    if ((!is_collective && !each.isTerminator()) || is_in_every_turn(block)) return;
    while (!is_in_every_turn(start->getBlock())) start = start->getIDom();
    add_branches(start->getBlock(), block);
  }

  /// Those on the ways from a block to one that it dominates.
  void add_branches(const BasicBlock* from, BasicBlock* to) {
    SmallSetVector<BasicBlock*, 8> between(pred_begin(to), pred_end(to));
    for (std::size_t i = 0; i < between.size(); ++i) {
      members_.insert(between[i]->getTerminator());
      if (between[i] != from) between.insert(pred_begin(between[i]), pred_end(between[i]));
    }
  }

  const Loop& loop_;
  const DominatorTree& dominators_;
  SetVector<Instruction*> members_;
};

/// Whether a plain load could come to show what the loop has polled, or what that has made visible.
bool may_pass_on_through_memory(const Loop& loop) {
  return any_of(loop.blocks(), [](const BasicBlock* block) {
    return any_of(*block, [](const Instruction& each) {
      if (const auto* const load = dyn_cast<LoadInst>(&each)) return isAcquireOrStronger(load->getOrdering());
      if (const auto* const update = dyn_cast<AtomicRMWInst>(&each))
        return isAcquireOrStronger(update->getOrdering());
      if (const auto* const exchange = dyn_cast<AtomicCmpXchgInst>(&each))
        return isAcquireOrStronger(exchange->getMergedOrdering());
      return each.mayWriteToMemory() || may_poll(each);
    });
  });
}

/// The work-group's other work-items get no further than the region's end. If they can write nothing there
/// that the polls would see, only another worker can end the wait.
bool waits_for_other_work_group(const Loop& loop, ArrayRef<Instruction*> polls) {
  const auto is_of_integer = [](const Instruction* poll) {
    return isa<LoadInst>(poll) ? poll->getType()->isIntegerTy() : isa<AtomicCmpXchgInst>(poll);
  };
  if (!all_of(polls, is_of_integer)) return false;
  return all_of(instructions(*loop.getHeader()->getParent()), [&](Instruction& each) {
    if (const auto* const store = dyn_cast<StoreInst>(&each)) {
      const Value* const value = store->getValueOperand();  // The address of a constant is a call's site.
      return store->isSimple() && (value->getType()->isFloatingPointTy() || isa<GlobalVariable>(value));
    }
    if (auto* const exchange = dyn_cast<AtomicCmpXchgInst>(&each))
      return polls.size() == 1 && polls.front() == exchange && takes_lock(loop, *exchange);
    const target::marker_kind kind = marker_kind_of(each);
    return isa<LoadInst, FenceInst, AssumeInst, NoAliasScopeDeclInst>(each) || !each.mayWriteToMemory() ||
           (kind != target::marker_kind::none && kind != target::marker_kind::in_turn);
  });
}

bool ends_by_itself(const Loop& loop, const DominatorTree& dominators, bool shares_worker) {
  if (retries_exchange(loop, dominators)) return true;
  const exit_slice slice(loop, dominators);
  if (!slice.has_exit || (slice.reads_plain_memory && may_pass_on_through_memory(loop))) return false;
  if (slice.polls.empty()) return true;
  // Under use_root_sync or in a cluster, a worker's other work-groups are resident too.
  return !shares_worker &&
         (probes_for_slot(loop, slice.polls, dominators) || waits_for_other_work_group(loop, slice.polls));
}

}  // namespace

bool may_poll(const Instruction& instruction) {
  const auto* const call = dyn_cast<CallBase>(&instruction);
  if (isa<FenceInst>(instruction) || (call != nullptr && call->isInlineAsm())) return true;
  return !instruction.use_empty() && (instruction.isAtomic() || instruction.isVolatile() ||
                                      marker_kind_of(instruction) == target::marker_kind::in_turn);
}

const Instruction* find_wait(const Loop& loop, const DominatorTree& dominators, bool shares_worker) {
  for (const BasicBlock* const block : loop.blocks()) {
    const auto poll = find_if(*block, may_poll);
    if (poll != block->end()) return ends_by_itself(loop, dominators, shares_worker) ? nullptr : &*poll;
  }
  return nullptr;
}

}  // namespace cohort::plugin
