// Gives the passes to clang, as three stages of its pipeline, and to opt, by their names.
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

#include "registry.hpp"

namespace cohort::plugin {
namespace {

/// Nothing tells a plugin the target while clang builds its pipeline, so a stage is filled as it runs.
template <llvm::StringRef target_pipeline::* Stage>
llvm::PreservedAnalyses run_stage(llvm::Module& module, llvm::ModuleAnalysisManager& analyses,
                                  const pipeline_settings& settings) {
  const target_pipeline* const pipeline = pipeline_for(module);
  if (pipeline == nullptr || (pipeline->*Stage).empty()) return llvm::PreservedAnalyses::all();
  llvm::ModulePassManager passes;
  llvm::cantFail(settings.builder.parsePassPipeline(passes, pipeline->*Stage));
  return passes.run(module, analyses);
}

constexpr named_pass at_start = pass<"cohort-at-start", run_stage<&target_pipeline::at_start>>;
constexpr named_pass after_inlining =
    pass<"cohort-after-inlining", run_stage<&target_pipeline::after_inlining>>;
constexpr named_pass at_end = pass<"cohort-at-end", run_stage<&target_pipeline::at_end>>;

const std::vector<named_pass>& all_passes();

void print_passes(llvm::Module&) {
  for (const named_pass& each : all_passes()) llvm::outs() << each.name << '\n';
}

const std::vector<named_pass>& all_passes() {
  static const std::vector<named_pass> passes = [] {
    std::vector<named_pass> all{at_start, after_inlining, at_end, pass<"cohort-print-passes", print_passes>};
    llvm::append_range(all, single_passes());
    return all;
  }();
  return passes;
}

void add_passes(llvm::PassBuilder& builder) {
  // The builder's callbacks keep it alive, and the builder outlives the run of its passes.
  const auto settings = std::make_shared<pipeline_settings>(pipeline_settings{builder});
  if (llvm::PassInstrumentationCallbacks* const printers = builder.getPassInstrumentationCallbacks()) {
    for (const named_pass& each : all_passes()) printers->addClassToPassName(each.name, each.name);
  }
  builder.registerPipelineParsingCallback([settings](llvm::StringRef name, llvm::ModulePassManager& passes,
                                                     auto nested) {
    const auto found = llvm::find_if(all_passes(), [&](const named_pass& each) { return each.name == name; });
    if (found == all_passes().end() || !nested.empty()) return false;
    found->add_to(passes, *settings);
    return true;
  });

  builder.registerPipelineStartEPCallback(
      [settings](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
        at_start.add_to(passes, *settings);
      });
  builder.registerOptimizerEarlyEPCallback([settings](llvm::ModulePassManager& passes,
                                                      llvm::OptimizationLevel level,
                                                      llvm::ThinOrFullLTOPhase phase) {
    settings->level = level;
    settings->phase = phase;
    if (level != llvm::OptimizationLevel::O0) after_inlining.add_to(passes, *settings);
  });
  builder.registerOptimizerLastEPCallback(
      [settings](llvm::ModulePassManager& passes, llvm::OptimizationLevel, llvm::ThinOrFullLTOPhase) {
        at_end.add_to(passes, *settings);
      });
}

}  // namespace
}  // namespace cohort::plugin

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "cohort", COHORT_VERSION, &cohort::plugin::add_passes};
}
