#include "gpu/spirv/choose_form.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include "common/calls.hpp"
#include "common/exchange_loops.hpp"
#include "common/roles.hpp"
#include "common/spins.hpp"
#include "gpu/spirv/target.hpp"
#include "gpu/uniformity.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;
using block_list = SetVector<const BasicBlock*>;

/// From `start` on, without entering any of `avoided`.
block_list blocks_from(const BasicBlock* start, ArrayRef<const BasicBlock*> avoided) {
  block_list reached;
  if (!is_contained(avoided, start)) reached.insert(start);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const BasicBlock* const next : successors(reached[i])) {
      if (!is_contained(avoided, next)) reached.insert(next);
    }
  }
  return reached;
}

const Value* members_of(const CallInst& stop) {
  return cast<CallInst>(stop.getArgOperand(members_operand))->getArgOperand(0);
}

bool could_meet(const CallInst& one, const CallInst& other) {
  const bool have_other_members = isa<Constant>(members_of(one)) && isa<Constant>(members_of(other)) &&
                                  members_of(one) != members_of(other);
  return &one != &other && kind_of(one) == kind_of(other) && !have_other_members;
}

class form_chooser {
 public:
  explicit form_chooser(Function& unit) : unit_(unit), uniform_(unit, opencl), dominators_(unit) {
    for (Instruction& each : instructions(unit)) {
      if (role_of_callee(each) != role::stop) continue;
      auto& stop = cast<CallInst>(each);
      (is_of_work_group(stop) ? barriers_ : of_lanes_).push_back(&stop);
    }
  }

  form run() const {
    form chosen;
    for (const Loop* const loop : uniform_.loops().getLoopsInPreorder()) {
      if (!has_barrier_in_every_turn(*loop) && find_wait(*loop, dominators_, false) != nullptr)
        chosen.spins.push_back(loop->getLoopLatch()->getTerminator());
    }
    const auto is_partial = [&](const Instruction* each) { return !uniform_.contains(*each->getParent()); };
    if (any_of(barriers_, is_partial)) chosen.level = form::turns_at_barriers;
    if (chosen.level == form::at_once && unit_.hasKernelCallingConv() &&
        all_of(chosen.spins, [&](const Instruction* each) {
          return waits_for_other_work_group(*uniform_.loops().getLoopFor(each->getParent()));
        }))
      chosen.spins.clear();
    if (!chosen.spins.empty() || lanes_may_meet_across_calls() ||
        (chosen.level == form::turns_at_barriers && turns_would_part_lanes()))
      chosen.level = form::turns_at_every_stop;
    chosen.calls_in_part = any_of(instructions(unit_), [&](const Instruction& each) {
      return callee_of(each) != nullptr && is_external(*callee_of(each)) &&
             (is_partial(&each) || chosen.level != form::at_once);
    });
    return chosen;
  }

 private:
  /// The group's other work-items get no further than their next barrier. If up to there they write nothing
  /// that the loop's one poll could see, it need not give way to them.
  bool waits_for_other_work_group(const Loop& loop) const {
    SmallVector<Instruction*> polls;
    for (BasicBlock* const block : loop.blocks())
      append_range(polls, make_pointer_range(make_filter_range(*block, may_poll)));
    if (polls.size() != 1) return false;
    auto* const exchange = dyn_cast<AtomicCmpXchgInst>(polls.front());
    const bool is_of_integer = exchange != nullptr
                                   ? takes_lock(loop, *exchange)
                                   : isa<LoadInst>(polls.front()) && polls.front()->getType()->isIntegerTy();
    return is_of_integer && all_of(between_barriers_around(*polls.front()), [&](const Instruction* each) {
             if (const auto* const store = dyn_cast<StoreInst>(each)) {
               return store->getValueOperand()->getType()->isFPOrFPVectorTy() ||
                      isa<AllocaInst, Argument>(getUnderlyingObject(store->getPointerOperand()));
             }
             return each == polls.front() || !each->mayWriteToMemory() || isa<LoadInst, FenceInst>(each) ||
                    isAssumeLikeIntrinsic(each) || role_of_callee(*each) == role::stop;
           });
  }

  /// All that a work-item may do between the same two barriers.
  SetVector<const Instruction*> between_barriers_around(const Instruction& middle) const {
    SetVector<const Instruction*> reached;
    reached.insert(&middle);
    const auto add = [&](const Instruction& each) {
      if (!is_contained(barriers_, &each)) reached.insert(&each);
    };
    for (std::size_t i = 0; i < reached.size(); ++i) {
      if (const Instruction* const before = reached[i]->getPrevNode()) {
        add(*before);
      } else {
        for (const BasicBlock* const each : predecessors(reached[i]->getParent())) add(each->back());
      }
    }
    for (std::size_t i = 0; i < reached.size(); ++i) {
      if (reached[i]->isTerminator()) {
        for (const BasicBlock* const each : successors(reached[i])) add(each->front());
      } else {
        add(*reached[i]->getNextNode());
      }
    }
    return reached;
  }

  bool has_barrier_in_every_turn(const Loop& loop) const {
    return any_of(barriers_, [&](const CallInst* each) {
      return loop.contains(each) && dominators_.dominates(each->getParent(), loop.getLoopLatch());
    });
  }

  /// A loop that can turn without its barrier is then entered in the middle, and is no longer the loop at
  /// whose end a driver has lanes wait for each other.
  bool turns_would_part_lanes() const {
    return !of_lanes_.empty() && any_of(barriers_, [&](const CallInst* each) {
      for (const Loop* loop = uniform_.loops().getLoopFor(each->getParent()); loop;
           loop = loop->getParentLoop()) {
        if (!has_barrier_in_every_turn(*loop)) return true;
      }
      return false;
    });
  }

  /// Whether lanes may part at a branch, and those of one arm then wait for the others at another call.
  bool lanes_may_meet_across_calls() const {
    const auto open = to_vector(
        make_filter_range(of_lanes_, [](const CallInst* each) { return meets_other_calls(*each); }));
    if (open.size() < 2) return false;
    const PostDominatorTree post_dominators(unit_);
    for (const BasicBlock& fork : unit_) {
      if (succ_size(&fork) != 2 || !uniform_.may_part_at(fork)) continue;
      const BasicBlock* const join = post_dominators.getNode(&fork)->getIDom()->getBlock();
      for (const unsigned arm : {0U, 1U}) {
        const block_list in_arm = blocks_from(fork.getTerminator()->getSuccessor(arm), join);
        for (const CallInst* const first : open) {
          if (!in_arm.contains(first->getParent())) continue;
          const block_list elsewhere =
              blocks_from(fork.getTerminator()->getSuccessor(1 - arm), {&fork, first->getParent()});
          if (any_of(open, [&](const CallInst* other) {
                return elsewhere.contains(other->getParent()) && could_meet(*first, *other);
              }))
            return true;
        }
      }
    }
    return false;
  }

  Function& unit_;
  uniformity uniform_;
  DominatorTree dominators_;
  std::vector<const CallInst*> barriers_;
  std::vector<const CallInst*> of_lanes_;
};

}  // namespace

stop_kind kind_of(const CallBase& stop) {
  return static_cast<stop_kind>(cast<ConstantInt>(stop.getArgOperand(kind_operand))->getZExtValue());
}

bool meets_other_calls(const CallBase& stop) {
  const auto* const marker = dyn_cast<CallInst>(stop.getArgOperand(members_operand));
  if (marker == nullptr || marker_kind_of(*marker) != target::marker_kind::from_any_call) return false;
  // Lanes that have just been found together still are.
  const auto* const source = dyn_cast<CallInst>(marker->getArgOperand(0));
  return source == nullptr || role_of_callee(*source) != role::stop ||
         source->getParent() != stop.getParent();
}

form choose_form(Function& unit) { return form_chooser(unit).run(); }

}  // namespace cohort::plugin::gpu::spirv
