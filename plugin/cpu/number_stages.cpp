// Tells each collective of lanes how far its work-item has come, in kernels that have a shuffle of the
// sub-group. include/cohort/target/cpu/progress.hpp is the library's side.
//
//   shuffle();                    // stage 1
//   for (...) {                   // a running_loop counts its turns
//     if (...) shuffle();         // stage 2
//     else { shuffle();           // stage 2 too, so the arms meet, as on NVIDIA's GPUs
//            shuffle(); }         // stage 3
//   }
//   barrier();                    // stage 4
//
// A function's first stage and innermost loop are hidden parameters. Once it is inlined, stages are
// constants.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "common/calls.hpp"
#include "common/hidden_parameters.hpp"
#include "common/roles.hpp"
#include "cpu/passes.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;
using target::running_loop;

bool is_stage_query(const Function& function) {
  return is_contained({role::stage, role::shuffle_stage, role::innermost_loop}, role_of(function));
}

bool can_be_copied(const Function& function) {
  return !function.isInterposable() && !function.isPresplitCoroutine() &&
         none_of(function, [](const BasicBlock& block) { return block.hasAddressTaken(); });
}

/// The stages of one function, counted from its start.
class stage_plan {
 public:
  /// `stages_in` gives nothing for an instruction that leads to no query.
  stage_plan(Function& function, function_ref<std::optional<unsigned>(Instruction&)> stages_in)
      : loops_(DominatorTree(function)) {
    const auto order = to_vector(ReversePostOrderTraversal<Function*>(&function));
    for (const auto [place, block] : enumerate(order)) {
      block_stages& own = blocks_[block];
      own.place = place;
      for (Instruction& each : *block) {
        const std::optional<unsigned> stages = stages_in(each);
        if (!stages) continue;
        calls_.push_back({cast<CallBase>(&each), own.count});
        own.count += *stages;
      }
    }
    // A loop's exit may come before some of its blocks in this order.
    while (count_if(order, [&](BasicBlock* block) { return place_after_predecessors(*block); }) != 0) {
    }
  }

  unsigned total() const { return total_; }

  /// Calls `visit(call, stage, loop)` for each call that leads to a query, with values for the last two.
  void instrument(Function& function, Value* first_stage, Value* outer_loop,
                  function_ref<void(CallBase&, Value*, Value*)> visit) const {
    IRBuilder<> at_entry(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    const auto stage_at = [&](unsigned offset) {
      return offset == 0 ? first_stage : at_entry.CreateAdd(first_stage, at_entry.getInt32(offset));
    };
    DenseMap<const Loop*, Value*> records{{nullptr, outer_loop}};
    for (const Loop* const loop : loops_.getLoopsInPreorder()) {
      Value* const outer = records.lookup(loop->getParentLoop());
      const unsigned first = blocks_.lookup(loop->getHeader()).first;
      const bool has_shuffle = loop_ends_.lookup(loop) > first;
      records[loop] = has_shuffle ? count_turns(*loop, outer, stage_at(first)) : outer;
    }
    // A call may be the instruction that `at_entry` inserts before.
    const auto stages = map_to_vector(calls_, [&](const staged_call& each) {
      return stage_at(blocks_.lookup(each.call->getParent()).first + each.offset);
    });
    for (const auto [each, stage] : zip(calls_, stages))
      visit(*each.call, stage, records.lookup(loops_.getLoopFor(each.call->getParent())));
  }

 private:
  struct block_stages {
    std::size_t place;
    unsigned first;
    unsigned count;
  };
  struct staged_call {
    CallBase* call;
    unsigned offset;  ///< From the start of its block.
  };

  /// Returns whether anything moved.
  bool place_after_predecessors(BasicBlock& block) {
    block_stages& own = blocks_[&block];
    bool has_moved = false;
    const auto raise = [&](unsigned& stage, unsigned least) {
      has_moved |= stage < least;
      stage = std::max(stage, least);
    };
    for (BasicBlock* const before : predecessors(&block)) {
      const auto found = blocks_.find(before);
      if (found == blocks_.end() || found->second.place >= own.place) continue;
      raise(own.first, found->second.first + found->second.count);
      for (const Loop* left = loops_.getLoopFor(before); left != nullptr && !left->contains(&block);
           left = left->getParentLoop())
        raise(own.first, loop_ends_.lookup(left));
    }
    for (const Loop* around = loops_.getLoopFor(&block); around != nullptr; around = around->getParentLoop())
      raise(loop_ends_[around], own.first + own.count);
    raise(total_, own.first + own.count);
    return has_moved;
  }

  /// Returns the loop's running_loop.
  static Value* count_turns(const Loop& loop, Value* outer, Value* first_stage) {
    BasicBlock* const header = loop.getHeader();
    IRBuilder<> b(&header->getParent()->getEntryBlock().front());
    AllocaInst* const record = b.CreateAlloca(ArrayType::get(b.getInt8Ty(), sizeof(running_loop)));
    record->setAlignment(Align(alignof(running_loop)));
    const auto field = [&](std::size_t offset) { return b.CreateInBoundsPtrAdd(record, b.getInt64(offset)); };
    for (BasicBlock* const before : predecessors(header)) {
      if (loop.contains(before)) continue;
      b.SetInsertPoint(before->getTerminator());
      b.CreateStore(outer, field(offsetof(running_loop, outer)))->setNoSanitizeMetadata();
      b.CreateStore(first_stage, field(offsetof(running_loop, first_stage)))->setNoSanitizeMetadata();
      b.CreateStore(b.getInt32(0), field(offsetof(running_loop, turn)))->setNoSanitizeMetadata();
    }
    b.SetInsertPoint(header->getFirstInsertionPt());
    Value* const turn = field(offsetof(running_loop, turn));
    LoadInst* const last = b.CreateLoad(b.getInt32Ty(), turn);
    last->setNoSanitizeMetadata();
    b.CreateStore(b.CreateAdd(last, b.getInt32(1)), turn)->setNoSanitizeMetadata();
    return record;
  }

  LoopInfo loops_;
  DenseMap<const BasicBlock*, block_stages> blocks_;
  DenseMap<const Loop*, unsigned> loop_ends_;
  std::vector<staged_call> calls_;
  unsigned total_ = 0;
};

class stage_numberer {
 public:
  explicit stage_numberer(Module& module) : types_(module.getContext()) {
    if (Function* const start = function_with(role::start_tangle, module)) add_callers(*start, kernels_);
    add_leading(*function_with(role::shuffle_stage, module), before_shuffles_);
    for (Function& each : module) {
      if (is_stage_query(each)) add_leading(each, before_queries_);
    }
  }

  void run() {
    for (Function* const kernel : kernels_) {
      if (before_shuffles_.contains(kernel))
        number(*kernel, types_.getInt32(1), ConstantPointerNull::get(types_.getPtrTy()));
    }
    erase_if_unused(originals_);
  }

 private:
  struct numbered_copy {
    Function* function = nullptr;  ///< Null while it is being made, so a recursive call stays as it is.
    unsigned stages = 0;
  };

  void add_leading(Function& query, SetVector<Function*>& leading) const {
    std::size_t next = leading.size();
    for (add_callers(query, leading); next < leading.size(); ++next) {
      if (!kernels_.contains(leading[next])) add_callers(*leading[next], leading);
    }
  }

  std::optional<unsigned> stages_in(Instruction& instruction) {
    Function* const callee = callee_of(instruction);
    if (callee == nullptr) return std::nullopt;
    if (is_stage_query(*callee)) return role_of(*callee) == role::shuffle_stage ? 1 : 0;
    if (!before_queries_.contains(callee) || kernels_.contains(callee) || !can_be_copied(*callee))
      return std::nullopt;
    const numbered_copy copy = copy_of(*callee);
    return copy.function != nullptr ? std::optional(copy.stages) : std::nullopt;
  }

  numbered_copy copy_of(Function& original) {
    if (const auto [known, is_new] = copies_.try_emplace(&original); !is_new) return known->second;
    Function& copy = copy_with_parameters(original, {types_.getInt32Ty(), types_.getPtrTy()}, ".staged");
    const unsigned stages = number(copy, copy.arg_end() - 2, copy.arg_end() - 1);
    originals_.push_back(&original);
    return copies_[&original] = {&copy, stages};
  }

  /// Returns how many stages the function has.
  unsigned number(Function& function, Value* first_stage, Value* outer_loop) {
    const stage_plan plan(function, [this](Instruction& each) { return stages_in(each); });
    plan.instrument(function, first_stage, outer_loop, [&](CallBase& call, Value* stage, Value* loop) {
      Function* const callee = callee_of(call);
      if (!is_stage_query(*callee)) return redirect(call, *copies_.lookup(callee).function, {stage, loop});
      replace_call(call, role_of(*callee) == role::innermost_loop ? *loop : *stage);
    });
    return plan.total();
  }

  IRBuilder<> types_;
  SetVector<Function*> kernels_;  ///< Each runs one work-item.
  SetVector<Function*> before_shuffles_;
  SetVector<Function*> before_queries_;
  DenseMap<Function*, numbered_copy> copies_;
  std::vector<Function*> originals_;
};

}  // namespace

void number_stages(Module& module) {
  if (function_with(role::shuffle_stage, module) != nullptr) stage_numberer(module).run();
}

}  // namespace cohort::plugin::cpu
