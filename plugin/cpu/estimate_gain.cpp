// Whether vector code is worth having for a kernel that could also run as a plain loop. Costs are in simple
// instructions, and rough: the gain is mostly either large or none.
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include "cpu/external_calls.hpp"
#include "cpu/lane_builder.hpp"
#include "cpu/markers.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

constexpr double turns_of_a_loop = 16;
/// Of the lanes, in a block that some skip.
constexpr double active_share = 0.6;
constexpr double cost_of_call = 40;
constexpr double cost_of_division = 5;
/// What else could be done while the next turn of a loop waits for a floating-point result.
constexpr double cost_of_waiting = 10;
// These three are for each lane.
constexpr double cost_of_gather = 3;
constexpr double cost_of_scatter = 6;
constexpr double cost_of_taking_turns = 4;

std::int64_t bytes_of(const Instruction& access) {
  return static_cast<std::int64_t>(
      access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)).getKnownMinValue());
}

double scalar_cost(const Instruction& each) {
  if (isa<PHINode, TruncInst, ZExtInst, BitCastInst, FreezeInst, GetElementPtrInst>(each) ||
      marker_of(&each) == marker::lane || marker_of(&each) == marker::frame)
    return 0;
  if (each.isAtomic() && each.mayWriteToMemory()) return cost_of_call;
  const auto* const call = dyn_cast<CallInst>(&each);
  if (each.isIntDivRem() || each.getOpcode() == Instruction::FDiv ||
      (call != nullptr && call->getIntrinsicID() == Intrinsic::sqrt))
    return cost_of_division;
  const bool is_call = call != nullptr &&
                       (marker_of(call) == marker::none || marker_of(call) == marker::in_turn) &&
                       (!isa<IntrinsicInst>(call) || is_library_call(call->getIntrinsicID()));
  return is_call || each.getOpcode() == Instruction::FRem ? cost_of_call : 1;
}

/// LLVM merges an access with that of the element before, in the same block.
bool has_neighbour(const Instruction& access) {
  const auto place_of = [](const Instruction& each) {
    std::int64_t offset = 0;
    const Value* const base =
        GetPointerBaseWithConstantOffset(getLoadStorePointerOperand(&each), offset, each.getDataLayout());
    return std::pair(base, offset);
  };
  auto before = place_of(access);
  before.second -= bytes_of(access);
  return any_of(*access.getParent(), [&](const Instruction& each) {
    return each.getOpcode() == access.getOpcode() && place_of(each) == before;
  });
}

/// Whether each turn of the loop that this block heads needs a floating-point result of the last.
bool carries_real(const BasicBlock& header, const Loop& loop) {
  return any_of(header.phis(), [&](const PHINode& phi) {
    if (!phi.getType()->isFloatingPointTy()) return false;
    const auto* const sum = dyn_cast<FPMathOperator>(phi.getIncomingValueForBlock(loop.getLoopLatch()));
    return sum == nullptr || !sum->hasAllowReassoc();
  });
}

class estimator {
 public:
  estimator(Function& region, const shape_analysis& shapes, optimiser& passes)
      : shapes_(shapes),
        loops_(passes.get<LoopAnalysis>(region)),
        evolution_(passes.get<ScalarEvolutionAnalysis>(region)),
        register_bits_(register_bits_of(passes.get<TargetIRAnalysis>(region))),
        lanes_(shapes.lanes()) {}

  estimate run() const {
    bool walks_rows = false;
    double in_plain_loop = 0;
    double in_vectors = 1;
    for (BasicBlock* const block : shapes_.blocks().order()) {
      const Loop* const loop = loops_.getLoopFor(block);
      double turns = 1;
      for (const Loop* around = loop; around != nullptr; around = around->getParentLoop())
        turns *= turns_of_a_loop;
      const bool is_masked = !shapes_.blocks().has_all_lanes(shapes_.blocks().place_of(block));
      const double runs = lanes_ * turns * (is_masked ? active_share : 1) / speed_up_of(loop);
      if (loop != nullptr && loop->getHeader() == block && carries_real(*block, *loop))
        in_plain_loop += runs * cost_of_waiting;
      for (Instruction& each : *block) {
        // A plain loop too works out only once what is the same for all.
        const bool is_shared = loop == nullptr && shapes_.of(&each).is_uniform() && !each.isTerminator();
        if (!is_shared && !(isa<LoadInst, StoreInst>(each) && has_neighbour(each)))
          in_plain_loop += runs * scalar_cost(each);
        walks_rows |= walks_own_row(each);
        in_vectors += turns * vector_cost(each, is_masked ? active_share * lanes_ : lanes_);
      }
    }
    return {in_plain_loop / in_vectors, walks_rows};
  }

 private:
  double registers_for(const Type* type) const {
    const double bits = type->isIntegerTy(1) ? 8 : type->isPointerTy() ? 64 : type->getScalarSizeInBits();
    return std::max(1., lanes_ * bits / register_bits_);
  }

  bool is_scattered(const Instruction& access) const {
    const shape address = shapes_.of(getLoadStorePointerOperand(&access));
    return !address.has_base() || (address.stride != 0 && address.stride != bytes_of(access));
  }

  /// By how many bytes the address moves with each turn of a loop, if that is a constant.
  std::optional<std::int64_t> step_of(Instruction& access) const {
    const auto* const walk =
        dyn_cast<SCEVAddRecExpr>(evolution_.getSCEV(getLoadStorePointerOperand(&access)));
    const auto* const step =
        walk != nullptr ? dyn_cast<SCEVConstant>(walk->getStepRecurrence(evolution_)) : nullptr;
    return step != nullptr ? step->getAPInt().trySExtValue() : std::nullopt;
  }

  bool walks_own_row(Instruction& each) const {
    return isa<LoadInst, StoreInst>(each) && is_scattered(each) &&
           !is_interleaved(shapes_.of(getLoadStorePointerOperand(&each)), bytes_of(each)) && step_of(each);
  }

  /// LLVM vectorises a simple loop along a work-item's own row, unless it would have to reorder a sum.
  double speed_up_of(const Loop* loop) const {
    if (loop == nullptr || loop->getNumBlocks() != 1 || carries_real(*loop->getHeader(), *loop)) return 1;
    for (Instruction& each : *loop->getHeader()) {
      if (each.isAtomic() || scalar_cost(each) == cost_of_call) return 1;
      if (!isa<LoadInst, StoreInst>(each) || loop->isLoopInvariant(getLoadStorePointerOperand(&each)))
        continue;
      if (step_of(each) != bytes_of(each)) return 1;
    }
    return 4;
  }

  double vector_cost(Instruction& each, double active_lanes) const {
    const double own = scalar_cost(each);
    const double in_turn = active_lanes * (own + cost_of_taking_turns);
    if (each.isTerminator()) return 3;
    if (isa<AssumeInst, NoAliasScopeDeclInst>(each) || marker_of(&each) == marker::leave) return 0;
    if (shapes_.of(&each).has_base()) return own;
    if (const auto* const update = dyn_cast<AtomicRMWInst>(&each); update && is_foldable(*update, shapes_))
      return 2 * own;
    if (each.isAtomic() || each.isVolatile()) return in_turn;
    if (isa<LoadInst, StoreInst>(each)) {
      if (!fits_in_lane(getLoadStoreType(&each))) return in_turn;
      if (!is_scattered(each)) return registers_for(getLoadStoreType(&each));
      const shape address = shapes_.of(getLoadStorePointerOperand(&each));
      if (is_interleaved(address, bytes_of(each)))
        return 2 * std::max(1., lanes_ * 8 * static_cast<double>(address.stride) / register_bits_);
      if (bytes_of(each) < 4) return in_turn;
      return lanes_ * (isa<LoadInst>(each) ? cost_of_gather : cost_of_scatter) *
             (walks_own_row(each) ? 2 : 1);
    }
    // Without that form, vector code is hardly slower than a plain loop.
    if (may_have_vector_form(each)) return in_turn / 4;
    if (!fits_in_lane(each.getType()) || (own == cost_of_call && vector_math_name(each).empty()))
      return in_turn;
    return std::max(own, 0.5) *
           registers_for(isa<CmpInst>(each) ? each.getOperand(0)->getType() : each.getType());
  }

  const shape_analysis& shapes_;
  const LoopInfo& loops_;
  ScalarEvolution& evolution_;
  double register_bits_;
  double lanes_;
};

}  // namespace

estimate estimate_gain(Function& region, const shape_analysis& shapes, optimiser& passes) {
  return estimator(region, shapes, passes).run();
}

}  // namespace cohort::plugin::cpu
