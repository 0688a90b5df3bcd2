#include "common/exchange_loops.hpp"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace cohort::plugin {
namespace {

using namespace llvm;

/// Follows the rest of a loop's turn, given some values.
class rest_of_turn {
 public:
  using known_values = SmallDenseMap<const Value*, Value*>;

  explicit rest_of_turn(const Loop& loop, const BasicBlock* goal = nullptr) : loop_(loop), goal_(goal) {}

  /// Whether every way from there leaves the loop, or comes to the goal.
  bool always_ends(Instruction& start, known_values known) {
    BasicBlock* const block = start.getParent();
    if (block == goal_) return true;
    if (++blocks_seen_ > most_blocks) return false;
    for (Instruction& each : make_range(start.getIterator(), block->back().getIterator())) {
      if (isa<PHINode>(each) || known.contains(&each) || each.mayReadOrWriteMemory()) continue;
      const auto operands = to_vector(
          map_range(each.operand_values(), [&](Value* used) { return known.lookup_or(used, used); }));
      if (Value* const simpler = simplifyInstructionWithOperands(&each, operands, block->getDataLayout()))
        known[&each] = simpler;
    }
    const auto* const branch = dyn_cast<BranchInst>(block->getTerminator());
    const auto* const decided = branch != nullptr && branch->isConditional()
                                    ? dyn_cast_or_null<ConstantInt>(known.lookup(branch->getCondition()))
                                    : nullptr;
    if (decided != nullptr) return goes_on(*block, *branch->getSuccessor(decided->isOne() ? 0 : 1), known);
    return all_of(successors(block), [&](BasicBlock* next) { return goes_on(*block, *next, known); });
  }

 private:
  static constexpr unsigned most_blocks = 64;

  bool goes_on(BasicBlock& from, BasicBlock& to, known_values known) {
    if (!loop_.contains(&to)) return true;
    if (&to == loop_.getHeader() ||
        any_of(loop_.getSubLoops(), [&](const Loop* inner) { return inner->contains(&to); }))
      return false;
    for (PHINode& phi : to.phis()) {
      Value* const incoming = phi.getIncomingValueForBlock(&from);
      known[&phi] = known.lookup_or(incoming, incoming);
    }
    return always_ends(to.front(), std::move(known));
  }

  const Loop& loop_;
  const BasicBlock* goal_;
  unsigned blocks_seen_ = 0;
};

bool ends_on_success(const Loop& loop, AtomicCmpXchgInst& exchange) {
  rest_of_turn::known_values known;
  for (const User* const user : exchange.users()) {
    if (const auto* const part = dyn_cast<ExtractValueInst>(user))
      known[part] = part->getIndices()[0] == 0 ? exchange.getCompareOperand()
                                               : ConstantInt::getTrue(exchange.getContext());
  }
  return rest_of_turn(loop).always_ends(exchange, std::move(known));
}

/// Whether the value was read from the exchange's address, in this turn or the last.
bool is_fresh(const Value* value, const AtomicCmpXchgInst& exchange, const Loop& loop, bool is_of_last_turn) {
  const auto* const made = dyn_cast<Instruction>(value);
  if (made == nullptr || !loop.contains(made)) return false;
  if (isa<BitCastInst, FreezeInst, PtrToIntInst, IntToPtrInst>(made))
    return is_fresh(made->getOperand(0), exchange, loop, is_of_last_turn);
  if (const auto* const phi = dyn_cast<PHINode>(made)) {
    return !is_of_last_turn && phi->getParent() == loop.getHeader() &&
           is_fresh(phi->getIncomingValueForBlock(loop.getLoopLatch()), exchange, loop, true);
  }
  if (isa<ExtractValueInst>(made)) return made->getOperand(0) == &exchange;
  return isa<LoadInst>(made) && made->getOperand(0) == exchange.getPointerOperand();
}

/// Null if it writes no memory that a probe could be meant to see.
const Value* address_written_by(const Instruction& each) {
  if (const auto* const store = dyn_cast<StoreInst>(&each)) return store->getPointerOperand();
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(each) ? each.getOperand(0) : nullptr;
}

bool may_empty_slot(const Instruction& each, const AtomicCmpXchgInst& taking) {
  if (const auto* const other = dyn_cast<AtomicCmpXchgInst>(&each);
      other != nullptr && other->getCompareOperand() == taking.getCompareOperand())
    return false;
  const Value* const table = getUnderlyingObject(taking.getPointerOperand(), 0);
  const auto is_in_table = [&](const Value* address) {
    return address != nullptr && address->getType()->isPointerTy() &&
           getUnderlyingObject(address, 0) == table;
  };
  if (const auto* const call = dyn_cast<CallBase>(&each))
    return call->mayWriteToMemory() && any_of(call->args(), is_in_table);
  // Those that can write any value might do so through another pointer.
  const auto* const update = dyn_cast<AtomicRMWInst>(&each);
  const bool replaces = update != nullptr ? update->getOperation() == AtomicRMWInst::Xchg
                                          : each.isAtomic() || each.isVolatile();
  const Value* const address = address_written_by(each);
  if (address == nullptr || replaces) return address != nullptr;
  if (!is_in_table(address)) return false;

  // Another member of the slot's structure.
  const DataLayout& layout = each.getDataLayout();
  std::int64_t own = 0;
  std::int64_t other = 0;
  const Value* const slot = GetPointerBaseWithConstantOffset(taking.getPointerOperand(), own, layout);
  return GetPointerBaseWithConstantOffset(address, other, layout) != slot || own == other;
}

}  // namespace

bool retries_exchange(const Loop& loop, const DominatorTree& dominators) {
  for (BasicBlock* const block : loop.blocks()) {
    if (!dominators.dominates(block, loop.getLoopLatch())) continue;
    for (Instruction& each : *block) {
      auto* const exchange = dyn_cast<AtomicCmpXchgInst>(&each);
      if (exchange != nullptr && loop.isLoopInvariant(exchange->getPointerOperand()) &&
          is_fresh(exchange->getCompareOperand(), *exchange, loop, false) && ends_on_success(loop, *exchange))
        return true;
    }
  }
  return false;
}

bool takes_lock(const Loop& loop, AtomicCmpXchgInst& exchange) {
  return isa<ConstantInt>(exchange.getCompareOperand()) && isa<ConstantInt>(exchange.getNewValOperand()) &&
         ends_on_success(loop, exchange);
}

bool probes_for_slot(const Loop& loop, ArrayRef<Instruction*> polls, const DominatorTree& dominators) {
  const auto* const found = find_if(polls, IsaPred<AtomicCmpXchgInst>);
  if (found == polls.end()) return false;
  auto& taking = *cast<AtomicCmpXchgInst>(*found);
  Value* const empty = taking.getCompareOperand();
  if (loop.isLoopInvariant(taking.getPointerOperand()) || !isa<Constant>(empty) ||
      !ends_on_success(loop, taking))
    return false;

  bool tries_every_slot = dominators.dominates(taking.getParent(), loop.getLoopLatch());
  for (Instruction* const each : polls) {
    if (each == &taking) continue;
    if (!isa<LoadInst>(each) || each->getOperand(0) != taking.getPointerOperand() ||
        each->getType() != empty->getType())
      return false;
    tries_every_slot |= dominators.dominates(each->getParent(), loop.getLoopLatch()) &&
                        rest_of_turn(loop, taking.getParent()).always_ends(*each, {{each, empty}});
  }
  return tries_every_slot && none_of(instructions(*taking.getFunction()),
                                     [&](const Instruction& each) { return may_empty_slot(each, taking); });
}

}  // namespace cohort::plugin
