// GPU loops mostly step by the size of a work-group or of the launch. LLVM leaves those rolled, since their
// trip count takes a division, and then each work-item has one load under way at a time.
//
// No count is needed. A new loop makes the next few exit tests ahead, and runs that many turns with no branch
// between them if none would leave. The old loop does the rest.
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "common/roles.hpp"
#include "gpu/memory_use.hpp"
#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

constexpr unsigned turns_at_once = 4;
constexpr unsigned largest_body = 100;
/// A turn that reads this many lines of the cache keeps the memory busy, and more would only scatter its
/// reads.
constexpr unsigned enough_lines = 8;
constexpr std::int64_t line_bytes = 128;

/// A loop that goes on while `goes_on(counter, bound)` at the end of a turn.
struct strided_loop {
  llvm::Loop* loop;
  Value* first;  ///< The counter in the first test.
  Value* stride;
  Value* bound;  ///< The counter may have to be extended to its type.
  bool extends_sign;
  llvm::CmpInst::Predicate goes_on;
};

/// It involves no other lane, though clang marks all assembly so.
bool is_atomic(const Instruction& instruction) {
  return assembly_role_of(instruction) == assembly_role::atomic;
}

/// LLVM's own loop is better, since it counts turns. But it passes over short loops, and those with assembly.
bool is_left_to_llvm(const llvm::Loop& loop, llvm::ScalarEvolution& evolution, const llvm::SCEV& stride) {
  constexpr unsigned short_loop = 8;
  if (!evolution.hasLoopInvariantBackedgeTakenCount(&loop)) return false;
  const unsigned most_turns = evolution.getSmallConstantMaxTripCount(&loop);
  if (llvm::hasUnrollTransformation(&loop) != llvm::TM_Unspecified ||
      (most_turns != 0 && most_turns < turns_at_once) || evolution.getSmallConstantTripCount(&loop) != 0)
    return true;
  return llvm::isa<llvm::SCEVConstant>(stride) && (most_turns == 0 || most_turns > short_loop) &&
         llvm::none_of(loop.blocks(),
                       [](const BasicBlock* block) { return llvm::any_of(*block, is_atomic); });
}

/// Whether a turn has a load from global memory that need not wait for the turn before.
bool gains_from_unrolling(const llvm::Loop& loop) {
  unsigned size = 0;
  llvm::SmallDenseSet<std::pair<const Value*, std::int64_t>> lines;
  bool reads_constants = false;
  bool writes = false;
  for (const BasicBlock* const block : loop.blocks()) {
    if (!llvm::isa<llvm::BranchInst, llvm::SwitchInst>(block->getTerminator())) return false;
    for (const Instruction& each : *block) {
      const auto* const call = llvm::dyn_cast<llvm::CallBase>(&each);
      if (call != nullptr && (call->isConvergent() || call->cannotDuplicate()) && !is_atomic(each))
        return false;
      size += llvm::isa<llvm::PHINode, llvm::CastInst>(each) ? 0U : 1U;
      writes = writes || may_write_global_memory(each);
      const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&each);
      if (load == nullptr || !load->isSimple() || !may_be_global(*load->getPointerOperand())) continue;
      std::int64_t offset = 0;
      const Value* const base =
          GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, load->getDataLayout());
      lines.insert({base, offset / line_bytes});
      reads_constants = reads_constants || load->hasMetadata(llvm::LLVMContext::MD_invariant_load);
    }
  }
  return size <= largest_body && lines.size() < enough_lines &&
         (reads_constants || (!lines.empty() && !writes));
}

bool is_candidate(const llvm::Loop& loop) {
  return loop.isInnermost() && loop.isLoopSimplifyForm() && loop.getExitingBlock() == loop.getLoopLatch() &&
         (llvm::hasUnrollTransformation(&loop) & llvm::TM_Disable) == 0 && gains_from_unrolling(loop);
}

std::optional<strided_loop> as_strided(llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  const llvm::ICmpInst* const test = loop.getLatchCmpInst();
  if (test == nullptr || !test->getOperand(0)->getType()->isIntegerTy()) return std::nullopt;
  const bool is_swapped = loop.isLoopInvariant(test->getOperand(0));
  Value* const bound = test->getOperand(is_swapped ? 0 : 1);
  llvm::CmpInst::Predicate goes_on = is_swapped ? test->getSwappedPredicate() : test->getPredicate();
  if (loop.getLoopLatch()->getTerminator()->getSuccessor(0) != loop.getHeader())
    goes_on = llvm::CmpInst::getInversePredicate(goes_on);

  const llvm::SCEV* tested = evolution.getSCEV(test->getOperand(is_swapped ? 1 : 0));
  const bool extends_sign = llvm::isa<llvm::SCEVSignExtendExpr>(tested);
  if (extends_sign || llvm::isa<llvm::SCEVZeroExtendExpr>(tested)) tested = tested->operands().front();
  const auto* const counter = llvm::dyn_cast<llvm::SCEVAddRecExpr>(tested);
  if (!loop.isLoopInvariant(bound) || counter == nullptr || counter->getLoop() != &loop ||
      !counter->isAffine())
    return std::nullopt;
  const llvm::SCEV* const stride = counter->getStepRecurrence(evolution);
  if (is_left_to_llvm(loop, evolution, *stride)) return std::nullopt;

  llvm::SCEVExpander expander(evolution, "strided");
  Instruction* const before = loop.getLoopPreheader()->getTerminator();
  if (!expander.isSafeToExpandAt(counter->getStart(), before) || !expander.isSafeToExpandAt(stride, before))
    return std::nullopt;
  return strided_loop{&loop,
                      expander.expandCodeFor(counter->getStart(), counter->getType(), before),
                      expander.expandCodeFor(stride, counter->getType(), before),
                      bound,
                      extends_sign,
                      goes_on};
}

class unroller {
 public:
  explicit unroller(const strided_loop& found)
      : found_(found), header_(found.loop->getHeader()), latch_(found.loop->getLoopLatch()) {}

  void run() {
    BasicBlock* const preheader = found_.loop->getLoopPreheader();
    BasicBlock* const exit = found_.loop->getExitBlock();
    found_.loop->setLoopAlreadyUnrolled();
    BasicBlock* const guard = BasicBlock::Create(header_->getContext(), "", header_->getParent(), header_);
    preheader->getTerminator()->replaceSuccessorWith(header_, guard);

    llvm::IRBuilder<> builder(guard);
    llvm::SmallVector<llvm::PHINode*> carried;
    for (llvm::PHINode& old : header_->phis()) {
      carried.push_back(builder.CreatePHI(old.getType(), 2));
      carried.back()->addIncoming(old.getIncomingValueForBlock(preheader), preheader);
      old.setIncomingValueForBlock(preheader, carried.back());
      old.replaceIncomingBlockWith(preheader, guard);
    }
    llvm::PHINode* const counter = builder.CreatePHI(found_.first->getType(), 2);
    counter->addIncoming(found_.first, preheader);
    Value* ahead = counter;
    Value* none_leaves = builder.getTrue();
    for (unsigned turn = 1; turn < turns_at_once; ++turn) {
      Value* const tested = builder.CreateIntCast(ahead, found_.bound->getType(), found_.extends_sign);
      none_leaves = builder.CreateAnd(builder.CreateICmp(found_.goes_on, tested, found_.bound), none_leaves);
      ahead = builder.CreateAdd(ahead, found_.stride);
    }
    ahead = builder.CreateAdd(ahead, found_.stride);
    // The old loop might never have come to a test of a value that is not defined.
    Instruction* way_on = builder.CreateCondBr(builder.CreateFreeze(none_leaves), header_, header_);

    values_.assign(carried.begin(), carried.end());
    for (unsigned turn = 1; turn <= turns_at_once; ++turn) {
      llvm::ValueToValueMapTy copy_of;
      way_on->setSuccessor(0, copy_turn(copy_of));
      auto* const end = llvm::cast<BasicBlock>(copy_of[latch_]);
      if (turn < turns_at_once) {
        end->getTerminator()->eraseFromParent();
        way_on = llvm::IRBuilder<>(end).CreateBr(header_);
        continue;
      }
      end->getTerminator()->replaceSuccessorWith(llvm::cast<BasicBlock>(copy_of[header_]), guard);
      for (llvm::PHINode& result : exit->phis())
        result.addIncoming(copied(result.getIncomingValueForBlock(latch_), copy_of), end);
      for (const auto [phi, value] : llvm::zip(carried, values_)) phi->addIncoming(value, end);
      counter->addIncoming(ahead, end);
      end->getTerminator()->setMetadata(llvm::LLVMContext::MD_loop, own_loop_id());
    }
  }

 private:
  static Value* copied(Value* value, const llvm::ValueToValueMapTy& copy_of) {
    Value* const copy = copy_of.lookup(value);
    return copy != nullptr ? copy : value;
  }

  llvm::MDNode* own_loop_id() const {
    return llvm::makePostTransformationMetadata(header_->getContext(), found_.loop->getLoopID(), {}, {});
  }

  /// Returns the first block of a turn that starts from `values_`, and leaves there what it ends with.
  BasicBlock* copy_turn(llvm::ValueToValueMapTy& copy_of) {
    const auto copies = llvm::map_to_vector(found_.loop->blocks(), [&](BasicBlock* block) {
      BasicBlock* const copy = llvm::CloneBasicBlock(block, copy_of);
      copy->insertInto(header_->getParent(), header_);
      copy_of[block] = copy;
      return copy;
    });
    for (const auto [phi, value] : llvm::zip(header_->phis(), values_)) {
      auto* const unused = llvm::cast<Instruction>(copy_of[&phi]);
      copy_of[&phi] = value;
      unused->eraseFromParent();
    }
    llvm::remapInstructionsInBlocks(copies, copy_of);
    // What a helper's `restrict` promises holds for one call.
    llvm::SmallVector<llvm::MDNode*> scopes;
    llvm::identifyNoAliasScopesToClone(found_.loop->getBlocks(), scopes);
    llvm::cloneAndAdaptNoAliasScopes(scopes, copies, header_->getContext(), "turn");
    for (const auto [phi, value] : llvm::zip(header_->phis(), values_))
      value = copied(phi.getIncomingValueForBlock(latch_), copy_of);
    return copies.front();
  }

  const strided_loop& found_;
  BasicBlock* const header_;
  BasicBlock* const latch_;
  llvm::SmallVector<Value*> values_;  ///< One for each phi of the header.
};

}  // namespace

void unroll_strided_loops(llvm::Module& module) {
  const llvm::TargetLibraryInfoImpl facts(module.getTargetTriple());
  llvm::TargetLibraryInfo library(facts);
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || function.hasOptSize() || function.hasOptNone()) continue;
    llvm::DominatorTree dominators(function);
    llvm::LoopInfo loops(dominators);
    llvm::SmallVector<BasicBlock*> headers;
    for (const llvm::Loop* const loop : loops.getLoopsInPreorder()) {
      if (is_candidate(*loop)) headers.push_back(loop->getHeader());
    }
    for (BasicBlock* const header : headers) {
      dominators.recalculate(function);
      loops = llvm::LoopInfo(dominators);
      llvm::Loop& loop = *loops.getLoopFor(header);
      llvm::AssumptionCache assumptions(function);
      llvm::ScalarEvolution evolution(function, library, assumptions, dominators, loops);
      const std::optional<strided_loop> found = as_strided(loop, evolution);
      if (!found) continue;
      llvm::formLCSSA(loop, dominators, &loops, nullptr);
      unroller(*found).run();
    }
  }
}

}  // namespace cohort::plugin::gpu
