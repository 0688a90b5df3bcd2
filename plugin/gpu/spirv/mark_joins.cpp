// Intel's runtime for CPUs can miss that lanes reach a block by different ways, if those ways branch again.
// Where each way brings a value that is the same in all its lanes, it then gives one of them to every lane.
#include <llvm/IR/Module.h>

#include "gpu/refusals.hpp"
#include "gpu/spirv/built_ins.hpp"
#include "gpu/spirv/passes.hpp"
#include "gpu/spirv/target.hpp"
#include "gpu/uniformity.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

/// It finds those of an `if` and an `else` of one block each.
bool may_be_missed(const BasicBlock& join, const uniformity& uniform, const DominatorTree& dominators) {
  if (!join.hasNPredecessorsOrMore(2) || uniform.loops().isLoopHeader(&join)) return false;
  const BasicBlock* const fork = dominators.getNode(&join)->getIDom()->getBlock();
  return any_of(predecessors(&join),
                [&](const BasicBlock* each) { return each != fork && each->getSinglePredecessor() != fork; });
}

/// On a CPU, the driver has to take it to differ between lanes, and from that of any other `way`.
Value* zero_in_each_lane(Function& unit, std::size_t way) {
  IRBuilder<> b(unit.getContext());
  b.SetInsertPointPastAllocas(&unit);
  Value* const id = call_built_in(b, "__spirv_BuiltInLocalInvocationId", b.getInt64Ty(), b.getInt32(0));
  Value* const never = b.CreateICmpEQ(id, b.getInt64((1U << 30) + way));
  return b.CreateZExt(b.CreateAnd(is_built_for_cpu(b), never), b.getInt64Ty());
}

/// No choice, since the driver would make a copy of the loop for the case that never happens.
Value* combined(IRBuilder<>& b, Value* value, Value* zero) {
  Type* const type = value->getType();
  if (isa<ConstantPointerNull, UndefValue>(value)) return value;  // A step from one has no address space.
  if (type->isPointerTy()) return b.CreatePtrAdd(value, zero);
  if (type->isIntegerTy(1)) return b.CreateXor(value, b.CreateIsNotNull(zero));
  Type* const bits = b.getIntNTy(type->getScalarSizeInBits());
  return b.CreateBitCast(b.CreateXor(b.CreateBitCast(value, bits), b.CreateTrunc(zero, bits)), type);
}

/// Whether it is at or behind the place where lanes that take turns meet. They agree there on whose turn it
/// is, and the driver can hang unless it sees that.
bool chooses_turn(const BasicBlock& join, const LoopInfo& loops, const DominatorTree& dominators) {
  const Loop* const inner = loops.getLoopFor(&join);
  if (inner == nullptr || !has_fact(*join.getParent(), fact::parts_lanes)) return false;
  const Loop& turns = *inner->getOutermostLoop();
  SmallVector<BasicBlock*> latches;
  turns.getLoopLatches(latches);
  for (const DomTreeNode* above = dominators.getNode(&join); above->getBlock() != turns.getHeader();
       above = above->getIDom()) {
    const BasicBlock* const block = above->getBlock();
    if (block->hasNPredecessorsOrMore(2) &&
        all_of(latches, [&](const BasicBlock* each) { return dominators.dominates(block, each); }))
      return true;
  }
  return false;
}

void mark(Function& unit) {
  const uniformity uniform(unit, opencl);
  const DominatorTree dominators(unit);
  // Were all ways marked alike, the driver would move the mark behind the join.
  std::vector<Value*> zeros;
  for (BasicBlock& join : unit) {
    if (!may_be_missed(join, uniform, dominators) || chooses_turn(join, uniform.loops(), dominators))
      continue;
    const SmallSetVector<BasicBlock*, 4> ways(pred_begin(&join), pred_end(&join));
    for (PHINode& phi : join.phis()) {
      if (!uniform.may_differ_in_group(phi) || phi.getType()->isVectorTy()) continue;
      while (zeros.size() < ways.size()) zeros.push_back(zero_in_each_lane(unit, zeros.size()));
      for (const auto [from, zero] : zip(ways, zeros)) {
        IRBuilder<> b(from->getTerminator());
        phi.setIncomingValueForBlock(from, combined(b, phi.getIncomingValueForBlock(from), zero));
      }
    }
  }
}

}  // namespace

void mark_joins(Module& module) {
  for (Function* const unit : entries_of(module)) mark(*unit);
}

}  // namespace cohort::plugin::gpu::spirv
