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

/// It is true, but on a CPU the driver has to take it to differ between lanes.
Value* true_in_each_lane(Function& unit) {
  IRBuilder<> b(unit.getContext());
  b.SetInsertPointPastAllocas(&unit);
  Value* const id = call_built_in(b, "__spirv_BuiltInLocalInvocationId", b.getInt64Ty(), b.getInt32(0));
  return b.CreateOr(b.CreateNot(is_built_for_cpu(b)), b.CreateICmpNE(id, b.getInt64(1U << 30)));
}

void mark(Function& unit) {
  const uniformity uniform(unit, opencl);
  const DominatorTree dominators(unit);
  Value* always = nullptr;
  for (BasicBlock& join : unit) {
    if (!may_be_missed(join, uniform, dominators)) continue;
    for (PHINode& phi : join.phis()) {
      if (!uniform.may_differ_in_group(phi)) continue;
      if (always == nullptr) always = true_in_each_lane(unit);
      for (BasicBlock* const from : SmallSetVector<BasicBlock*, 4>(phi.block_begin(), phi.block_end())) {
        Value* const value = phi.getIncomingValueForBlock(from);
        if (isa<UndefValue>(value)) continue;
        Constant* const zero = Constant::getNullValue(phi.getType());
        if (value == zero && phi.getType()->isPointerTy()) continue;
        Value* const other = value == zero ? Constant::getAllOnesValue(phi.getType()) : zero;
        phi.setIncomingValueForBlock(
            from, SelectInst::Create(always, value, other, "", from->getTerminator()->getIterator()));
      }
    }
  }
}

}  // namespace

void mark_joins(Module& module) {
  for (Function* const unit : entries_of(module)) mark(*unit);
}

}  // namespace cohort::plugin::gpu::spirv
