// Makes tangles exact. A mask starts where a kernel is called, and is handed down, as one more parameter, to
// a copy of each function that leads to a tangle. The originals stay as they are for any other caller, and no
// other function changes. include/cohort/collectives/tangle_tracking.hpp is the library's side.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include <map>

#include "common/calls.hpp"
#include "common/hidden_parameters.hpp"
#include "common/roles.hpp"
#include "tangles/clang_blocks.hpp"
#include "tangles/lane_masks.hpp"
#include "tangles/limits.hpp"
#include "tangles/passes.hpp"
#include "tangles/thread_cleanups.hpp"

namespace cohort::plugin::tangles {
namespace {

using llvm::BasicBlock;
using llvm::CallBase;
using llvm::Function;
using llvm::Instruction;
using function_set = llvm::SetVector<Function*>;

/// Has each call through a pointer that a kernel can get to try `target` first. Returns whether there is any.
bool call_directly_from_kernels(Function& target, const function_set& roots) {
  function_set reached = roots;
  llvm::SmallVector<CallBase*> calls;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (Instruction& instruction : llvm::instructions(*reached[i])) {
      if (Function* const callee = callee_of(instruction)) reached.insert(callee);
      auto* const call = llvm::dyn_cast<CallBase>(&instruction);
      if (call == nullptr || !call->isIndirectCall()) continue;
      if (call->getFunctionType() == target.getFunctionType()) calls.push_back(call);
      for (Function& other : *target.getParent()) {
        if (other.getFunctionType() == call->getFunctionType() && is_pointed_to(other))
          reached.insert(&other);
      }
    }
  }
  for (CallBase* const call : calls) try_direct_call(*call, target);
  return !calls.empty();
}

/// New blocks will stand between definitions and their uses. An optimised build makes registers of them
/// again.
void keep_values_in_memory(Function& function) {
  llvm::SmallVector<llvm::PHINode*> merges;
  for (BasicBlock& block : function) llvm::append_range(merges, llvm::make_pointer_range(block.phis()));
  for (llvm::PHINode* const merge : merges) llvm::DemotePHIToStack(merge);
  llvm::SmallVector<Instruction*> crossing;
  for (BasicBlock& block : llvm::drop_begin(function)) {
    for (Instruction& value : block) {
      if (value.isUsedOutsideOfBlock(&block)) crossing.push_back(&value);
    }
  }
  for (Instruction* const value : crossing) llvm::DemoteRegToStack(*value);
}

class tracker {
 public:
  explicit tracker(Function& query)
      : query_(query),
        vote_(*llvm::cast<Function>(llvm::cast<CallBase>(query.user_back())->getArgOperand(0))),
        waits_(*query.getParent()) {
    if (Function* const start = function_with(role::start_tangle, *query.getParent()))
      add_callers(*start, roots_);
    add_callers(query, leading_);
    for (std::size_t i = 0; i < leading_.size(); ++i) {
      if (roots_.contains(leading_[i])) continue;
      if (is_pointed_to(*leading_[i]) && call_directly_from_kernels(*leading_[i], roots_))
        resolved_.insert(leading_[i]);
      add_callers(*leading_[i], leading_);
    }
  }

  void run() {
    for (Function* const function : leading_) {
      const llvm::StringRef inside = why_not_tracked_in(*function);
      const llvm::StringRef reason =
          inside.empty() && !resolved_.contains(function) ? why_not_tracked_into(*function) : inside;
      if (!reason.empty()) warn_of(*function, reason);
      if (!inside.empty()) continue;
      if (roots_.contains(function)) {
        pending_.push_back(
            {function, llvm::Constant::getAllOnesValue(query_.getReturnType()), remaining_work::nothing});
      } else {
        followed_.insert(function);
      }
    }
    while (!pending_.empty()) carry_mask(pending_.pop_back_val());
    erase_if_unused(followed_.getArrayRef());
  }

 private:
  struct job {
    Function* function;
    llvm::Value* mask;
    remaining_work after_return;
  };

  bool needs_mask(const Instruction& instruction) const {
    Function* const callee = callee_of(instruction);
    return callee == &query_ || followed_.contains(callee);
  }

  void carry_mask(const job& work) {
    Function& function = *work.function;
    name_blocks_by_role(function);
    thread_cleanups(function, waits_);
    keep_values_in_memory(function);

    const bool is_root = roots_.contains(&function);
    block_set waiting = is_root ? block_set{} : waits_.waiting_blocks(function);
    llvm::SmallVector<CallBase*> calls;
    for (BasicBlock* const block : normal_blocks(function)) {
      for (Instruction& instruction : *block) {
        if (!needs_mask(instruction)) continue;
        calls.push_back(llvm::cast<CallBase>(&instruction));
        waiting.insert(block);
      }
    }
    const exit_paths exits(function, waiting, work.after_return);
    llvm::SmallVector<remaining_work> afterwards;
    for (CallBase* const call : calls) afterwards.push_back(remaining_after(*call, exits));

    const auto masks = lane_masks(function, *work.mask, vote_, std::move(waiting), exits).before(calls);
    for (const auto [call, mask, after_call] : llvm::zip(calls, masks, afterwards)) {
      Function& callee = *callee_of(*call);
      &callee == &query_ ? replace_call(*call, *mask) : redirect(*call, copy_of(callee, after_call), mask);
    }
  }

  remaining_work remaining_after(CallBase& call, const exit_paths& exits) {
    BasicBlock& block = *call.getParent();
    const bool is_root = roots_.contains(block.getParent());
    remaining_work most =
        llvm::isa<llvm::ReturnInst>(block.getTerminator()) ? exits.after_return() : remaining_work::nothing;
    for (const BasicBlock* const next : normal_successors(block)) most = std::max(most, exits.from(*next));
    for (const Instruction& later : llvm::make_range(std::next(call.getIterator()), block.end())) {
      if (needs_mask(later) || (!is_root && waits_.may_wait(later))) return remaining_work::waits;
      if (is_work(later)) most = std::max(most, remaining_work::computes);
    }
    return most;
  }

  Function& copy_of(Function& original, remaining_work after_return) {
    Function*& copy = copies_[{&original, after_return}];
    if (copy != nullptr) return *copy;
    copy = &copy_with_parameters(original, query_.getReturnType(), ".tangled");
    pending_.push_back({copy, std::prev(copy->arg_end()), after_return});
    return *copy;
  }

  Function& query_;
  Function& vote_;
  wait_finder waits_;
  function_set roots_;
  function_set leading_;   ///< Those from which direct calls reach a tangle, as far up as the roots.
  function_set resolved_;  ///< Those of them that kernels called through a pointer, and now call directly.
  function_set followed_;  ///< Those of them that can take a mask.
  std::map<std::pair<const Function*, remaining_work>, Function*> copies_;
  llvm::SmallVector<job> pending_;
};

}  // namespace

void track_tangles(llvm::Module& module) {
  Function* const query = function_with(role::tracked_lanes, module);
  if (query != nullptr && !query->use_empty()) tracker(*query).run();
}

}  // namespace cohort::plugin::tangles
