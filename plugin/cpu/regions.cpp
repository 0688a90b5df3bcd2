// Cuts a kernel at its stops. A value that outlives one is computed again if that is cheap, and else saved.
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cassert>
#include <cohort/abi.hpp>

#include "cpu/markers.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

constexpr unsigned longest_recomputation = 48;  // In instructions.

/// The blocks in which `value` comes in alive.
SmallPtrSet<BasicBlock*, 16> blocks_entered_by(Instruction& value) {
  SmallVector<BasicBlock*> left;
  for (const Use& use : value.uses()) {
    auto* const phi = dyn_cast<PHINode>(use.getUser());
    left.push_back(phi != nullptr ? phi->getIncomingBlock(use)
                                  : cast<Instruction>(use.getUser())->getParent());
  }
  SmallPtrSet<BasicBlock*, 16> entered;
  while (!left.empty()) {
    BasicBlock* const block = left.pop_back_val();
    if (block != value.getParent() && entered.insert(block).second) append_range(left, predecessors(block));
  }
  return entered;
}

/// Adds to `slice` the instructions that make `value` from constants and ids, if there are few.
bool find_slice(Value* value, SetVector<Instruction*>& slice, unsigned depth = 0) {
  auto* const step = dyn_cast<Instruction>(value);
  if (step == nullptr || slice.contains(step)) return true;
  // A freeze could choose another value the second time.
  const bool is_cheap =
      step->hasMetadata(LLVMContext::MD_invariant_load) ||
      (!isa<PHINode, FreezeInst>(step) && !step->isIntDivRem() && !step->mayReadOrWriteMemory() &&
       step->getType()->isIntOrPtrTy() && isSafeToSpeculativelyExecute(step));
  if (!is_cheap || depth == longest_recomputation ||
      !all_of(step->operand_values(), [&](Value* each) { return find_slice(each, slice, depth + 1); }))
    return false;
  slice.insert(step);
  return slice.size() <= longest_recomputation;
}

Instruction* rematerialise(ArrayRef<Instruction*> slice, IRBuilderBase& builder) {
  DenseMap<Value*, Value*> copies;
  for (Instruction* const step : slice) {
    Instruction* const copy = builder.Insert(step->clone());
    for (Use& operand : copy->operands()) operand = copies.lookup_or(operand, operand);
    copies[step] = copy;
  }
  return cast<Instruction>(copies[slice.back()]);
}

/// What a value is when the kernel goes on after a stop.
struct reload {
  Instruction* old;
  Instruction* reloaded;
};

std::vector<reload> carry_over_stops(Function& kernel, ArrayRef<CallInst*> stops) {
  std::vector<reload> reloads;
  std::vector<Instruction*> resumptions;
  for (CallInst* const stop : stops) resumptions.push_back(&stop->getParent()->getSingleSuccessor()->front());
  unsigned slot = 0;
  for (Instruction* const value : to_vector(make_pointer_range(instructions(kernel)))) {
    const auto entered = blocks_entered_by(*value);
    SetVector<Instruction*> slice;
    const bool can_rematerialise = !entered.empty() && find_slice(value, slice);
    for (const auto [stop, resumption] : zip(stops, resumptions)) {
      if (!entered.contains(resumption->getParent())) continue;
      IRBuilder<> builder(resumption);
      Instruction* const reloaded =
          can_rematerialise ? rematerialise(slice.getArrayRef(), builder)
                            : call_marker(builder, marker::restore, value->getType(), builder.getInt32(slot));
      reloads.push_back({value, reloaded});
      builder.SetInsertPoint(stop);
      if (!can_rematerialise)
        call_marker(builder, marker::save, builder.getVoidTy(), {builder.getInt32(slot), value});
    }
    ++slot;
  }
  return reloads;
}

/// Afterwards blocks share nothing but variables, so each can be copied on its own.
void demote_to_variables(Function& kernel, ArrayRef<reload> reloads) {
  std::vector<Instruction*> shared;
  std::vector<PHINode*> phis;
  for (Instruction& each : instructions(kernel)) {
    if (each.isUsedOutsideOfBlock(each.getParent()) || any_of(each.users(), IsaPred<PHINode>))
      shared.push_back(&each);
    if (auto* const phi = dyn_cast<PHINode>(&each)) phis.push_back(phi);
  }
  DenseMap<Instruction*, AllocaInst*> variables;
  for (Instruction* const each : shared) variables[each] = DemoteRegToStack(*each);
  for (const auto [old, reloaded] : reloads)
    IRBuilder<>(reloaded->getNextNode()).CreateStore(reloaded, variables[old]);
  for (PHINode* const phi : phis) DemotePHIToStack(phi);
}

Function* declare_region(Function& kernel) {
  LLVMContext& context = kernel.getContext();
  Type* const pointer = PointerType::getUnqual(context);
  Function* const function = Function::Create(
      FunctionType::get(Type::getInt64Ty(context), {pointer, pointer, pointer, pointer}, false),
      GlobalValue::InternalLinkage, kernel.getName() + ".region", kernel.getParent());
  function->addFnAttrs(AttrBuilder(context, kernel.getAttributes().getFnAttrs()));
  function->addParamAttrs(0, AttrBuilder(context, kernel.getAttributes().getParamAttrs(0)));
  if (DISubprogram* const scope = kernel.getSubprogram()) {
    DIBuilder debug(*kernel.getParent(), false, scope->getUnit());
    function->setSubprogram(debug.createFunction(
        scope->getFile(), scope->getName(), function->getName(), scope->getFile(), scope->getLine(),
        debug.createSubroutineType(debug.getOrCreateTypeArray({})), scope->getLine(), DINode::FlagArtificial,
        DISubprogram::toSPFlags(true, true, true)));
    debug.finalizeSubprogram(function->getSubprogram());
  }
  return function;
}

/// Copies the blocks that lead from `start` to a stop or a return.
///
/// If `start` is within a loop, the rest of that turn is copied apart from the later turns. The loop then
/// keeps its header, and lanes that the source has in the same turn still are.
class region_copier {
 public:
  region_copier(Function& kernel, const LoopInfo& loops, ArrayRef<CallInst*> stops, BasicBlock& start)
      : loops_(loops), stops_(stops), start_(start), region_(declare_region(kernel)) {
    IRBuilder<> builder(BasicBlock::Create(kernel.getContext(), "", region_));
    values_[kernel.getArg(0)] = region_->getArg(0);
    for (Instruction& each : kernel.getEntryBlock()) {
      if (isa<AllocaInst>(each)) values_[&each] = builder.Insert(each.clone());
    }
    builder.CreateBr(copy_of(&start, nullptr));
    while (!unlinked_.empty()) link(unlinked_.pop_back_val());
  }

  Function* region() const { return region_; }

 private:
  /// A block, and the outermost loop around `start` that has begun another turn.
  using place = std::pair<BasicBlock*, const Loop*>;

  BasicBlock* copy_of(BasicBlock* block, const Loop* turning) {
    const auto* const stop = find(stops_, block->back().getPrevNode());
    const bool is_return = isa<ReturnInst>(block->getTerminator());
    const place key{block, stop != stops_.end() ? nullptr : turning};
    if (BasicBlock* const known = copies_.lookup(key)) return known;

    BasicBlock* const copy = copies_[key] = CloneBasicBlock(block, values_, "", region_);
    for (Instruction& each : *copy) adopt(each);
    if (stop == stops_.end() && !is_return) {
      unlinked_.push_back(key);
      return copy;
    }
    IRBuilder<> builder(copy->getContext());
    builder.SetCurrentDebugLocation(copy->back().getDebugLoc());
    copy->back().eraseFromParent();
    if (!is_return) copy->back().eraseFromParent();
    builder.SetInsertPoint(copy);
    const auto number = static_cast<unsigned>(is_return ? 0 : stop - stops_.begin() + 1);
    call_marker(builder, marker::leave, builder.getVoidTy(), builder.getInt32(number));
    builder.CreateRet(builder.getInt64(0));
    return copy;
  }

  void adopt(Instruction& copy) {
    for (Use& operand : copy.operands()) {
      if (Value* const mapped = values_.lookup(operand)) operand = mapped;
    }
    copy.setMetadata(LLVMContext::MD_loop, nullptr);
    DISubprogram* const scope = region_->getSubprogram();
    copy.setDebugLoc(
        scope == nullptr || !copy.getDebugLoc()
            ? DebugLoc()
            : DebugLoc::replaceInlinedAtSubprogram(copy.getDebugLoc(), *scope, copy.getContext(), scopes_));
  }

  void link(place from) {
    Instruction* const branch = copies_[from]->getTerminator();
    for (unsigned i = 0; i < branch->getNumSuccessors(); ++i) {
      BasicBlock* const next = branch->getSuccessor(i);
      const Loop* turning = from.second != nullptr && from.second->contains(next) ? from.second : nullptr;
      if (const Loop* const loop = loops_.getLoopFor(next);
          turning == nullptr && loop != nullptr && loop->getHeader() == next && loop->contains(&start_))
        turning = loop;
      branch->setSuccessor(i, copy_of(next, turning));
    }
  }

  const LoopInfo& loops_;
  ArrayRef<CallInst*> stops_;
  BasicBlock& start_;
  Function* region_;
  ValueToValueMapTy values_;
  DenseMap<const MDNode*, MDNode*> scopes_;
  DenseMap<place, BasicBlock*> copies_;
  SmallVector<place> unlinked_;
};

/// Leaves each way out as a block of saves and a `leave`, whose one predecessor goes nowhere else.
void tidy(Function& region, optimiser& passes) {
  passes.run(optimiser::stage::after_cutting, region);
  for (CallInst* const save : calls_of(marker::save, region)) {
    auto* const value = dyn_cast<CallInst>(save->getArgOperand(1));
    if (value == nullptr || marker_of(value) != marker::restore ||
        value->getArgOperand(0) != save->getArgOperand(0))
      continue;
    save->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructions(value);
  }
  for (CallInst* const leave : calls_of(marker::leave, region)) {
    BasicBlock* const block = leave->getParent();
    changeToUnreachable(leave->getNextNode());
    block->back().eraseFromParent();
    IRBuilder<> builder(block);
    builder.CreateRet(builder.getInt64(0));
    block->splitBasicBlock(find_if(
        *block, [&](Instruction& each) { return &each == leave || marker_of(&each) == marker::save; }));
  }
  passes.run(optimiser::stage::canonical, region);
}

}  // namespace

void isolate_stops(Function& kernel) {
  for (CallInst* const stop : calls_of(marker::stop, kernel))
    stop->getParent()->splitBasicBlock(stop)->splitBasicBlock(stop->getNextNode());
}

maybe_bailout cut_into_regions(Function& kernel, optimiser& passes, std::vector<region>& regions) {
  const std::vector<CallInst*> stops = calls_of(marker::stop, kernel);
  if (stops.size() >= target::max_compiled_stops)
    return bailout{"it has more than 63 barriers and work-group collectives", stops.back()->getDebugLoc()};
  for (CallInst* const stop : stops) {
    assert(stop->getParent()->size() == 2 && "isolate_stops has run");
    if (!isa<Constant>(stop->getArgOperand(0)) || !isa<Constant>(stop->getArgOperand(1)))
      return bailout{"a collective was not inlined", stop->getDebugLoc()};
    if (!isa<Constant>(stop->getArgOperand(2)))
      stop->setArgOperand(2, Constant::getNullValue(stop->getArgOperand(2)->getType()));
  }
  // The entry block is for the variables alone.
  BasicBlock* const start = kernel.getEntryBlock().splitBasicBlock(kernel.getEntryBlock().begin());
  demote_to_variables(kernel, carry_over_stops(kernel, stops));
  const LoopInfo loops{DominatorTree(kernel)};
  regions.push_back({region_copier(kernel, loops, stops, *start).region()});
  for (CallInst* const stop : stops) {
    const auto operand = [&](unsigned i) { return cast<Constant>(stop->getArgOperand(i)); };
    regions.push_back({region_copier(kernel, loops, stops, *stop->getParent()->getSingleSuccessor()).region(),
                       operand(0), operand(1), operand(2)});
  }
  for (const region& each : regions) tidy(*each.function, passes);
  return {};
}

}  // namespace cohort::plugin::cpu
