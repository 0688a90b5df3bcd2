// lane_masks.hpp has the method, with an example graph.
#include "tangles/lane_masks.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include <cassert>

#include "tangles/clang_blocks.hpp"

namespace cohort::plugin::tangles {
namespace {

using llvm::BasicBlock;
using llvm::Use;
using llvm::Value;

llvm::Instruction& jump_of(const Use& edge) { return *llvm::cast<llvm::Instruction>(edge.getUser()); }
BasicBlock* target_of(const Use& edge) { return llvm::dyn_cast<BasicBlock>(edge.get()); }

}  // namespace

lane_masks::lane_masks(llvm::Function& function, Value& at_entry, llvm::Function& vote, block_set waiting,
                       const exit_paths& exits)
    : function_(function),
      vote_(vote),
      waiting_(std::move(waiting)),
      exits_(exits),
      loops_(function),
      dominators_(function),
      builder_(function.getContext()) {
  BasicBlock& entry = function.getEntryBlock();
  builder_.SetInsertPoint(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  masks_[&entry] = keep(&at_entry);
}

llvm::SmallVector<Value*> lane_masks::before(llvm::ArrayRef<llvm::CallBase*> calls) {
  llvm::SmallVector<Value*> masks;
  for (llvm::CallBase* const call : calls) {
    const variable mask = mask_of(*call->getParent());
    builder_.SetInsertPoint(call);
    masks.push_back(load(mask));
  }
  while (!latches_.empty()) {
    BasicBlock& latch = *latches_.pop_back_val();
    const variable mask = mask_of(latch);
    go_to_end_of(latch);
    builder_.CreateStore(load(mask), masks_.lookup(loops_.loop_of(latch)));
  }
  return masks;
}

lane_masks::variable lane_masks::mask_of(BasicBlock& block) {
  if (const variable known = masks_.lookup(&block)) return known;
  const variable mask = loops_.loop_of(block) == &block ? mask_of_header(block) : mask_from_dominator(block);
  return masks_[&block] = mask;
}

/// The loop gets one way in and one way round, and each sets the mask.
lane_masks::variable lane_masks::mask_of_header(BasicBlock& header) {
  llvm::SmallVector<Use*> entries;
  llvm::SmallVector<Use*> repeats;
  llvm::MDNode* pragmas = nullptr;
  for (Use& edge : header.uses()) {
    llvm::Instruction& jump = jump_of(edge);
    const bool is_repeat = loops_.contains(&header, *jump.getParent());
    (is_repeat ? repeats : entries).push_back(&edge);
    if (!is_repeat || !jump.hasMetadata(llvm::LLVMContext::MD_loop)) continue;
    pragmas = jump.getMetadata(llvm::LLVMContext::MD_loop);
    jump.setMetadata(llvm::LLVMContext::MD_loop, nullptr);
  }
  assert(!entries.empty() && !repeats.empty() && "a loop's header is entered, and jumped back to");
  BasicBlock& preheader = intercept(entries, header, loops_.parent_of(header));
  BasicBlock& latch = intercept(repeats, header, &header);
  latch.getTerminator()->setMetadata(llvm::LLVMContext::MD_loop, pragmas);
  dominators_.recalculate(function_);

  const variable at_start = mask_of(preheader);
  latches_.push_back(&latch);
  go_to_end_of(preheader);
  return keep(load(at_start));
}

lane_masks::variable lane_masks::mask_from_dominator(BasicBlock& block) {
  assert(dominators_.isReachableFromEntry(&block) && !block.isEntryBlock());
  const llvm::DomTreeNode* node = dominators_.getNode(&block)->getIDom();
  while (loops_.loop_of(*node->getBlock()) != loops_.loop_of(block)) node = node->getIDom();
  BasicBlock& dominator = *node->getBlock();
  const variable wider = mask_of(dominator);

  const region between = region_between(dominator, block);
  const llvm::SmallVector<Use*> edges = edges_out_of(between, block);
  if (llvm::all_of(edges, [&](const Use* edge) { return target_of(*edge) == &block; })) return wider;
  if (between.size() == 1) return vote_at(dominator, block);
  BasicBlock& fork = gather(edges, block);
  masks_[&fork] = wider;
  return vote_at(fork, block);
}

lane_masks::variable lane_masks::vote_at(BasicBlock& fork, BasicBlock& wanted) {
  assert(masks_.contains(&fork) && "those who vote are known");
  assert(llvm::is_contained(llvm::successors(&fork), &wanted));
  go_to_end_of(fork);
  if (const auto* const branch = llvm::dyn_cast<llvm::BranchInst>(fork.getTerminator())) {
    variable& true_side = true_sides_[&fork];
    if (true_side == nullptr) true_side = vote(fork, branch->getCondition());
    if (branch->getSuccessor(0) == &wanted) return true_side;
    return keep(builder_.CreateAnd(load(masks_.lookup(&fork)), builder_.CreateNot(load(true_side))));
  }
  auto& choice = *llvm::cast<llvm::SwitchInst>(fork.getTerminator());
  const bool is_default = choice.getDefaultDest() == &wanted;
  Value* is_exception = builder_.getFalse();
  for (const auto& each : choice.cases()) {
    if ((each.getCaseSuccessor() == &wanted) == is_default) continue;
    is_exception =
        builder_.CreateOr(builder_.CreateICmpEQ(choice.getCondition(), each.getCaseValue()), is_exception);
  }
  return vote(fork, is_default ? builder_.CreateNot(is_exception) : is_exception);
}

/// The blocks on the ways from one to the other, with `dominator` first. It takes an inner loop whole, so
/// that a lane runs the arm that it leaves by before it waits for those that are still going round.
lane_masks::region lane_masks::region_between(BasicBlock& dominator, BasicBlock& block) const {
  region blocks;
  blocks.insert(&dominator);
  blocks.insert_range(llvm::predecessors(&block));
  for (std::size_t i = 1; i < blocks.size(); ++i) blocks.insert_range(llvm::predecessors(blocks[i]));

  const BasicBlock* const level = loops_.loop_of(block);
  for (std::size_t i = 1; i < blocks.size(); ++i) {
    BasicBlock* inner = loops_.loop_of(*blocks[i]);
    if (inner == level) continue;
    while (loops_.parent_of(*inner) != level) inner = loops_.parent_of(*inner);
    for (BasicBlock* const next : normal_successors(*blocks[i])) {
      if (loops_.contains(inner, *next) && !exits_.is_leaving(*next)) blocks.insert(next);
    }
  }
  return blocks;
}

/// Whether lanes that come to `arm` meet only each other from there until they leave the kernel.
bool lane_masks::is_last_arm(BasicBlock& arm, const BasicBlock* level) const {
  if (arm.getUniquePredecessor() == nullptr) return false;
  region ahead;
  ahead.insert(&arm);
  for (std::size_t i = 0; i < ahead.size(); ++i) {
    BasicBlock& block = *ahead[i];
    if (exits_.is_leaving(block)) continue;
    if (!loops_.contains(level, block) || !dominators_.dominates(&arm, &block)) return false;
    if (llvm::isa<llvm::ReturnInst>(block.getTerminator()) && exits_.after_return() == remaining_work::waits)
      return false;
    ahead.insert_range(normal_successors(block));
  }
  return true;
}

/// Those whose lanes have to vote. A lane that is leaving the kernel votes only if the others would have to
/// wait long for it to go, and if no wait of theirs can hold it up.
llvm::SmallVector<Use*> lane_masks::edges_out_of(const region& blocks, const BasicBlock& wanted) {
  region before_wait;
  for (BasicBlock* const block : llvm::drop_begin(blocks)) {
    if (waiting_.contains(block)) before_wait.insert_range(llvm::predecessors(block));
  }
  for (std::size_t i = 0; i < before_wait.size(); ++i) {
    if (before_wait[i] != blocks.front()) before_wait.insert_range(llvm::predecessors(before_wait[i]));
  }

  llvm::SmallVector<Use*> edges;
  for (BasicBlock* const block : blocks) {
    for (Use& edge : block->getTerminator()->operands()) {
      BasicBlock* const next = target_of(edge);
      if (next == nullptr || next->isEHPad() || blocks.contains(next)) continue;
      const remaining_work ahead = exits_.from(*next);
      const bool just_leaves = ahead == remaining_work::nothing ||
                               (ahead == remaining_work::computes && !before_wait.empty()) ||
                               (before_wait.contains(block) && is_last_arm(*next, loops_.loop_of(wanted)));
      if (next == &wanted) {
        ignored_exits_.erase(&edge);
      } else if (just_leaves) {
        ignored_exits_.insert(&edge);
      }
      if (!ignored_exits_.contains(&edge)) edges.push_back(&edge);
    }
  }
  return edges;
}

/// Leads the edges through one new block, which sends each lane on to where it was going.
BasicBlock& lane_masks::gather(llvm::ArrayRef<Use*> edges, BasicBlock& wanted) {
  llvm::MapVector<BasicBlock*, llvm::SmallVector<Use*>> by_target;
  by_target[&wanted];
  for (Use* const edge : edges) by_target[target_of(*edge)].push_back(edge);

  BasicBlock* const loop = loops_.loop_of(wanted);
  BasicBlock& fork = *BasicBlock::Create(function_.getContext(), "tangle.fork", &function_, &wanted);
  loops_.add(fork, loop);
  const variable way = new_variable(builder_.getInt32Ty(), "tangle.way");
  builder_.SetInsertPoint(&fork);
  builder_.SetCurrentDebugLocation(jump_of(*edges.front()).getDebugLoc());
  llvm::SwitchInst* const choice = builder_.CreateSwitch(load(way), &wanted);
  for (const auto& [number, entry] : llvm::enumerate(by_target)) {
    llvm::ConstantInt* const label = builder_.getInt32(static_cast<std::uint32_t>(number));
    if (entry.first != &wanted) choice->addCase(label, entry.first);
    go_to_end_of(intercept(entry.second, fork, loop));
    builder_.CreateStore(label, way);
  }
  dominators_.recalculate(function_);
  return fork;
}

/// Points the edges at a new block of `loop`, which goes on to `next`.
BasicBlock& lane_masks::intercept(llvm::ArrayRef<Use*> edges, BasicBlock& next, BasicBlock* loop) {
  BasicBlock& block = *BasicBlock::Create(function_.getContext(), "tangle.edge", &function_, &next);
  loops_.add(block, loop);
  llvm::BranchInst::Create(&next, &block)->setDebugLoc(jump_of(*edges.front()).getDebugLoc());
  for (Use* const edge : edges) edge->set(&block);
  return block;
}

lane_masks::variable lane_masks::new_variable(llvm::Type* type, const char* name) {
  BasicBlock& entry = function_.getEntryBlock();
  return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
}

void lane_masks::go_to_end_of(BasicBlock& block) {
  builder_.SetInsertPoint(block.getTerminator());
  // A call that can be inlined must have a place.
  llvm::DISubprogram* const scope = function_.getSubprogram();
  if (scope != nullptr && !builder_.getCurrentDebugLocation())
    builder_.SetCurrentDebugLocation(llvm::DILocation::get(function_.getContext(), 0, 0, scope));
}

Value* lane_masks::load(variable mask) { return builder_.CreateLoad(mask->getAllocatedType(), mask); }

lane_masks::variable lane_masks::keep(Value* mask) {
  const variable kept = new_variable(mask->getType(), "tangle.mask");
  builder_.CreateStore(mask, kept);
  return kept;
}

lane_masks::variable lane_masks::vote(BasicBlock& fork, Value* takes_way) {
  waiting_.insert(&fork);
  llvm::CallInst* const call = builder_.CreateCall(&vote_, {load(masks_.lookup(&fork)), takes_way});
  call->setAttributes(vote_.getAttributes().removeFnAttributes(function_.getContext()));
  call->setCallingConv(vote_.getCallingConv());
  return keep(call);
}

}  // namespace cohort::plugin::tangles
