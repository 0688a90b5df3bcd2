#include "cpu/convergence.hpp"

#include "cpu/markers.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

bool is_stop(BasicBlock& block) {
  return leave_of(block) != nullptr && constant_operand(*leave_of(block), 0) != 0;
}

std::vector<const CallInst*> collectives_in(const BasicBlock& block) {
  std::vector<const CallInst*> calls;
  for (const Instruction& each : block) {
    if (has_members(marker_of(&each))) calls.push_back(cast<CallInst>(&each));
  }
  return calls;
}

/// Null unless it is a shuffle of the sub-group, which goes on without the lanes that are elsewhere.
const Value* stage_of(const CallInst& call) {
  constexpr unsigned operand = 3;
  const bool may_have_one = marker_of(&call) == marker::shuffle || marker_of(&call) == marker::meet_lanes;
  return may_have_one && call.arg_size() > operand ? call.getArgOperand(operand) : nullptr;
}

bool is_known(const Value* stage) {
  return isa_and_present<ConstantInt>(stage) && !cast<ConstantInt>(stage)->isZero();
}

bool are_different_stages(const Value* a, const Value* b) {
  return a != b && (a == nullptr || b == nullptr || (is_known(a) && is_known(b)));
}

class prover {
 public:
  prover(const shape_analysis& shapes, const SmallPtrSetImpl<const CallInst*>& under_cuda_rules)
      : blocks_(shapes.blocks()),
        all_lanes_(maskTrailingOnes<std::uint64_t>(shapes.lanes())),
        under_cuda_rules_(under_cuda_rules) {}

  maybe_bailout prove(unproved_collectives& unproved) const {
    for (unsigned place = 0; place < blocks_.end(); ++place) {
      if (blocks_.has_all_lanes(place)) continue;
      BasicBlock& block = *blocks_.order()[place];
      BasicBlock* const next = block.getSingleSuccessor();
      const bool leads_to_stop = next != nullptr && is_stop(*next);
      const std::vector<const CallInst*> calls = collectives_in(block);
      if (calls.empty() && !leads_to_stop) continue;

      bool others_may_wait = false;
      for (const BitVector ahead = blocks_.ahead_of_waiting(place); const unsigned each : ahead.set_bits()) {
        BasicBlock& other = *blocks_.order()[each];
        if (leads_to_stop && is_stop(other) && &other != next)
          return bailout{"neighbouring work-items might wait at different barriers",
                         leave_of(*next)->getDebugLoc()};
        const std::vector<const CallInst*> others = collectives_in(other);
        others_may_wait |= is_stop(other) || !others.empty();
        for (const CallInst* const call : calls) {
          if (any_of(others, [&](const CallInst* rival) { return could_join(*call, *rival); }))
            return bailout{"the lanes of a sub-group might not come to a collective together",
                           call->getDebugLoc()};
        }
      }
      for (const CallInst* const call : calls) {
        if (others_may_wait && !names_active_lanes(*call) && stage_of(*call) == nullptr)
          unproved[call] = blocks_.waiting_during(place);
      }
    }
    return {};
  }

 private:
  static bool names_active_lanes(const CallInst& call) {
    const Value* const members = call.getArgOperand(0);
    return marker_of(members) == marker::active_lanes &&
           cast<Instruction>(members)->getParent() == call.getParent();
  }

  std::optional<std::uint64_t> known_members(const CallInst& call) const {
    const auto* const members = dyn_cast<ConstantInt>(call.getArgOperand(0));
    return members != nullptr ? std::optional(members->getZExtValue() & all_lanes_) : std::nullopt;
  }

  /// Fibers, like NVIDIA's GPUs, join calls of the same collective wherever they are. CUDA's rules allow
  /// that, and kernels do it with whole sub-groups. With a group that the kernel has formed, it is left to a
  /// report.
  bool may_join_others(const CallInst& call) const {
    return known_members(call) == all_lanes_ ||
           (under_cuda_rules_.contains(&call) && marker_of(call.getArgOperand(0)) != marker::active_lanes);
  }

  bool could_join(const CallInst& a, const CallInst& b) const {
    if (a.getCalledFunction() != b.getCalledFunction() || !may_join_others(a) || !may_join_others(b))
      return false;
    if (are_different_stages(stage_of(a), stage_of(b))) return false;
    // Lanes that have left its loop could come back only in the next turn of another, which it need not
    // await.
    if (&a == &b && is_known(stage_of(a)) && blocks_.outlasts_others(blocks_.place_of(a.getParent())))
      return false;
    if (known_members(a) && known_members(b) && known_members(a) != known_members(b)) return false;
    const auto agree = [&](unsigned operand) { return a.getArgOperand(operand) == b.getArgOperand(operand); };
    if (marker_of(&a) == marker::fold) return agree(2) && agree(3);
    return marker_of(&a) != marker::meet_lanes || agree(1);
  }

  const schedule& blocks_;
  std::uint64_t all_lanes_;
  const SmallPtrSetImpl<const CallInst*>& under_cuda_rules_;
};

}  // namespace

SmallPtrSet<const CallInst*, 8> take_cuda_rules(Function& region) {
  SmallPtrSet<const CallInst*, 8> collectives;
  for (CallInst* const call : calls_of(marker::from_any_call, region)) {
    SmallVector<const User*> left(call->users());
    SmallPtrSet<const User*, 8> seen;
    while (!left.empty()) {
      const User* const user = left.pop_back_val();
      if (!seen.insert(user).second) continue;
      if (has_members(marker_of(user))) collectives.insert(cast<CallInst>(user));
      if (isa<PHINode, SelectInst>(user)) append_range(left, user->users());
    }
  }
  look_through(marker::from_any_call, region);
  return collectives;
}

maybe_bailout prove_convergence(const shape_analysis& shapes,
                                const SmallPtrSetImpl<const CallInst*>& under_cuda_rules,
                                unproved_collectives& unproved) {
  return prover(shapes, under_cuda_rules).prove(unproved);
}

}  // namespace cohort::plugin::cpu
