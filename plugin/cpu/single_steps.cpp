// Runs one step of the vectoriser, to test or to study it. The subjects are the functions with the attribute
// "cohort-lanes"="N". "cohort-sub-group" and "cohort-regular" give the rest of the variant.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Format.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "cpu/markers.hpp"
#include "cpu/passes.hpp"
#include "cpu/shapes.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

struct step_input {
  Function& function;
  variant form;
  optimiser& passes;
  flattener& inliner;
};

template <maybe_bailout (*Step)(step_input)>
PreservedAnalyses on_each_subject(Module& module, ModuleAnalysisManager& analyses,
                                  const pipeline_settings& settings) {
  describe_markers(module);
  optimiser passes(settings.builder, function_analyses(module, analyses));
  flattener inliner(passes);
  for (Function* const each : to_vector(make_pointer_range(module))) {
    const auto lanes = static_cast<unsigned>(each->getFnAttributeAsParsedInteger("cohort-lanes"));
    if (lanes == 0) continue;
    const bool is_regular = each->hasFnAttribute("cohort-regular");
    const variant form{lanes, each->hasFnAttribute("cohort-sub-group"), is_regular, is_regular};
    const std::string name = each->getName().str();
    if (const maybe_bailout found = Step({*each, form, passes, inliner}))
      errs() << name << " bails out: " << found->why << '\n';
  }
  return PreservedAnalyses::none();
}

/// Leaves the result beside the original, as NAME.flat.
maybe_bailout flatten_alone(step_input in) {
  Function* const flat = in.inliner.copy_of(in.function);
  if (flat == nullptr) return replaceable_kernel();
  ValueToValueMapTy map;
  CloneFunction(flat, map)->setName(in.function.getName() + ".flat");
  return {};
}

maybe_bailout specialise_alone(step_input in) {
  specialise(in.function, in.form, in.inliner, in.passes);
  return {};
}

maybe_bailout check_legality_alone(step_input in) {
  function_list externals;
  return check_legality(in.function, in.inliner, in.passes, externals);
}

maybe_bailout place_private_memory_alone(step_input in) {
  frame_layout frame;
  return place_private_memory(in.function, in.form.lanes, frame);
}

maybe_bailout replace_by_regions(step_input in, std::vector<region>& regions) {
  isolate_stops(in.function);
  if (maybe_bailout found = cut_into_regions(in.function, in.passes, regions)) return found;
  in.passes.erase(in.function);
  return {};
}

maybe_bailout cut_regions_alone(step_input in) {
  std::vector<region> regions;
  return replace_by_regions(in, regions);
}

maybe_bailout find_spin_alone(step_input in) { return find_spin(in.function, false, in.passes); }

maybe_bailout print_shapes(step_input in) {
  in.passes.run(optimiser::stage::canonical, in.function);
  shape_analysis shapes(in.function, in.passes.get<LoopAnalysis>(in.function), in.form.lanes);
  slot_shapes slots;
  shapes.solve(slots);
  const schedule& blocks = shapes.blocks();
  errs() << "shapes of " << in.function.getName() << '\n';
  for (const BasicBlock* const block : blocks.order()) {
    errs() << block->getName()
           << (blocks.has_all_lanes(blocks.place_of(block)) ? ": all lanes\n" : ": masked\n");
    for (const Instruction& each : *block) {
      if (!each.hasName()) continue;
      const shape its = shapes.of(&each);
      errs() << "  " << each.getName() << ": ";
      if (its.is_uniform() || !its.has_base()) {
        errs() << (its.is_uniform() ? "uniform\n" : "varying\n");
      } else {
        errs() << "stride " << its.stride << (its.kind == shape::guarded ? ", unless it wraps\n" : "\n");
      }
    }
  }
  errs() << format("gain: %.1f\n", estimate_gain(in.function, shapes, in.passes).gain);
  return {};
}

/// Only regions can be widened, so this cuts them first.
maybe_bailout widen_alone(step_input in) {
  std::vector<region> regions;
  frame_layout frame;
  if (maybe_bailout found = replace_by_regions(in, regions)) return found;
  return widen(regions, in.form, frame, in.passes);
}

constexpr named_pass steps[] = {
    pass<"cohort-cpu-flatten", on_each_subject<flatten_alone>>,
    pass<"cohort-cpu-specialise", on_each_subject<specialise_alone>>,
    pass<"cohort-cpu-check-legality", on_each_subject<check_legality_alone>>,
    pass<"cohort-cpu-place-private-memory", on_each_subject<place_private_memory_alone>>,
    pass<"cohort-cpu-cut-regions", on_each_subject<cut_regions_alone>>,
    pass<"cohort-cpu-find-spin", on_each_subject<find_spin_alone>>,
    pass<"cohort-cpu-print-shapes", on_each_subject<print_shapes>>,
    pass<"cohort-cpu-widen", on_each_subject<widen_alone>>,
};

}  // namespace

ArrayRef<named_pass> single_steps() { return steps; }

}  // namespace cohort::plugin::cpu
