// Solves the shapes of all regions together, since they share the saved values, and then writes each.
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/InstIterator.h>

#include <cassert>
#include <cohort/abi.hpp>
#include <deque>

#include "cpu/linearise.hpp"
#include "cpu/markers.hpp"
#include "cpu/screen.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

constexpr double least_gain = 1.3;
constexpr unsigned most_rows = 16;

/// Returns whether it is news.
bool note_ways_out(const region_plan& from, std::deque<region_plan>& plans) {
  const schedule& blocks = from.shapes.blocks();
  bool is_news = false;
  for (BasicBlock* const block : blocks.order()) {
    const CallInst* const leave = leave_of(*block);
    if (leave == nullptr || constant_operand(*leave, 0) == 0) continue;
    assert(constant_operand(*leave, 0) < plans.size() && "a region follows each stop");
    region_plan& to = plans[constant_operand(*leave, 0)];
    const bool is_whole = to.is_whole && from.is_whole && blocks.has_all_lanes(blocks.place_of(block));
    is_news |= !std::exchange(to.is_reached, true);
    is_news |= std::exchange(to.is_whole, is_whole) != is_whole;
  }
  return is_news;
}

void place_slots(Function& region, unsigned lanes, frame_layout& frame, slot_table& slots) {
  for (const CallInst* const save : calls_of(marker::save, region)) {
    const unsigned slot = constant_operand(*save, 0);
    if (!slots.shapes.contains(slot) || slots.offsets.contains(slot)) continue;
    const std::uint64_t each =
        PowerOf2Ceil(region.getDataLayout().getTypeAllocSize(save->getArgOperand(1)->getType()));
    const std::uint64_t bytes = slots.shapes[slot].has_base() ? 8 : std::max<std::uint64_t>(8, each * lanes);
    slots.offsets[slot] = frame.take(bytes, frame_layout::alignment_for(bytes));
  }
}

maybe_bailout find_wide_phi(Function& region, const shape_analysis& shapes) {
  for (const Instruction& each : instructions(region)) {
    if (isa<PHINode>(each) && !fits_in_lane(each.getType()) && !shapes.of(&each).is_uniform())
      return bailout{"a loop's result has a type that fits no vector register", each.getDebugLoc()};
  }
  return {};
}

/// Whether each collective is one that all lanes come to together, and whose results are all specified.
bool has_only_whole_collectives(const schedule& blocks, unsigned lanes) {
  return all_of(blocks.order(), [&](BasicBlock* block) {
    return all_of(*block, [&](const Instruction& each) {
      if (may_poll(each)) return false;
      if (!is_of_lanes(each)) return true;
      if (!is_contained({marker::fold, marker::ballot, marker::lane_barrier}, marker_of(&each))) return false;
      const auto* const members = dyn_cast<ConstantInt>(each.getOperand(0));
      return members != nullptr && members->getValue().countr_one() >= lanes &&
             blocks.has_all_lanes(blocks.place_of(block));
    });
  });
}

bool has_only_counted_loops(Function& region, optimiser& passes) {
  return all_of(passes.get<LoopAnalysis>(region).getLoopsInPreorder(), [&](const Loop* each) {
    return !isa<SCEVCouldNotCompute>(
        passes.get<ScalarEvolutionAnalysis>(region).getSymbolicMaxBackedgeTakenCount(each));
  });
}

}  // namespace

maybe_bailout widen(ArrayRef<region> regions, variant& form, frame_layout& frame, optimiser& passes) {
  assert(!regions.empty() && isPowerOf2_32(form.lanes) && form.lanes <= 64 && "a mask fits a word");
  std::deque<region_plan> plans;
  for (const region& each : regions) {
    auto under_cuda_rules = take_cuda_rules(*each.function);
    passes.run(optimiser::stage::canonical, *each.function);
    plans.push_back({{*each.function, passes.get<LoopAnalysis>(*each.function), form.lanes},
                     std::move(under_cuda_rules)});
  }
  plans.front().is_reached = true;
  plans.front().is_whole = form.is_regular;
  slot_table slots;
  for (bool changed = true; changed;) {
    changed = false;
    for (region_plan& each : plans) {
      if (!each.is_reached) continue;
      changed |= each.shapes.solve(slots.shapes);
      changed |= note_ways_out(each, plans);
    }
  }
  for (const auto [each, plan] : zip(regions, plans)) {
    if (!plan.is_reached) continue;
    if (maybe_bailout found = prove_convergence(plan.shapes, plan.under_cuda_rules, plan.unproved))
      return found;
    if (maybe_bailout found = find_wide_phi(*each.function, plan.shapes)) return found;
    if (form.is_optional && !is_checked_build()) {
      const estimate expected = estimate_gain(*each.function, plan.shapes, passes);
      const bool is_too_wide = expected.walks_rows && form.lanes > most_rows;
      if (expected.gain < least_gain) return bailout{"vector code would gain little"};
      if (is_too_wide) return bailout{.why = "its lanes would crowd the cache", .wants_fewer_lanes = true};
    }
    place_slots(*each.function, form.lanes, frame, slots);
  }
  form.keeps_rules = form.keeps_rules && form.is_regular && regions.size() == 1 &&
                     has_only_whole_collectives(plans.front().shapes.blocks(), form.lanes) &&
                     has_only_counted_loops(*regions.front().function, passes);
  frame.take(0, Align(target::frame_alignment));
  slots.frame_bytes = frame.bytes();
  for (const auto [each, plan] : zip(regions, plans)) {
    if (plan.is_reached) {
      linearise(*each.function, plan, slots, passes.get<TargetIRAnalysis>(*each.function));
    } else {
      each.function->deleteBody();
    }
  }
  return {};
}

}  // namespace cohort::plugin::cpu
