// Registers the passes with clang. cohort++ sets the options.
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>

#include "cpu/compile_kernels.hpp"
#include "passes.hpp"
#include "split_index_checks.hpp"

namespace cohort::plugin {
namespace {

llvm::cl::opt<std::string> libdevice("cohort-libdevice", llvm::cl::desc("Path of CUDA's libdevice"));
llvm::cl::opt<std::string> architectures("cohort-gpu-architectures",
                                         llvm::cl::desc("What the images were built for"));
llvm::cl::opt<std::string> manifest("cohort-manifest", llvm::cl::desc("Where the GPU's pass lists symbols"));
llvm::cl::opt<bool> functions_alone("cohort-functions-alone",
                                    llvm::cl::desc("Compile the SYCL_EXTERNAL functions, and no kernels"));
llvm::cl::list<std::string> sources("cohort-source", llvm::cl::desc("A source file that has a GPU image"));
llvm::cl::list<std::string> images("cohort-gpu-image", llvm::cl::desc("The image of the matching source"));

void prepare(llvm::Module& module) {
  apply_kernel_attributes(module);
  if (!module.getTargetTriple().isNVPTX()) track_tangles(module);
  if (module.getTargetTriple().isNVPTX()) {
    mark_external_functions(module, functions_alone);
    isolate_kernels(module);
    trap_throws(module);
    lower_computed_gotos(module);
    resolve_indirect_calls(module);
    track_tangles(module);
    redirect_device_globals(module);
    share_group_scope(module);
    map_library_calls(module, libdevice);
    define_string_functions(module);
    reject_unsupported(module);
    lower_wide_conversions(module);
    lower_native_atomics(module);
    pass_launch_info(module);
    free_plain_assembly(module);
    inline_library(module);
    return;
  }
  for (const auto& [source, image] : llvm::zip(sources, images)) {
    if (source == module.getSourceFileName()) embed_gpu_image(module, image, architectures);
  }
}

constexpr llvm::StringLiteral fold_answers =
    "function(sccp,simplifycfg,early-cse,instcombine<no-verify-fixpoint>,adce,simplifycfg,loop-simplify)";

void before_loop_passes(llvm::Module& module) {
  hoist_memory_order(module);
  allow_unrolling(module);
}

void finish(llvm::Module& module) {
  if (!module.getTargetTriple().isNVPTX()) return cpu::release_vector_code(module);
  end_unrolling(module);
  reject_excess(module);
  name_address_spaces(module);
  protect_float_bits(module);
  mark_unbounded_stack(module);
  if (!manifest.empty()) write_manifest(module, manifest);
  name_symbols(module);
  report_back_end_failure(module);
}

template <void (*Transform)(llvm::Module&)>
struct required_pass : llvm::PassInfoMixin<required_pass<Transform>> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) {
    Transform(module);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

/// What has lost its bounds checks is simplified again, to end up as if it had never had them.
struct split_and_simplify : llvm::PassInfoMixin<split_and_simplify> {
  llvm::FunctionPassManager simplify;

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) {
    auto& of_functions = analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module).getManager();
    const std::vector<llvm::Function*> changed = split_index_checks(module);
    for (llvm::Function* const function : changed) {
      of_functions.invalidate(*function, llvm::PreservedAnalyses::none());
      simplify.run(*function, of_functions);
    }
    return changed.empty() ? llvm::PreservedAnalyses::all() : llvm::PreservedAnalyses::none();
  }
};

struct compile_for_cpu : llvm::PassInfoMixin<compile_for_cpu> {
  llvm::PassBuilder* builder;

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) const {
    if (module.getTargetTriple().isNVPTX()) return llvm::PreservedAnalyses::all();
    cpu::compile_kernels(module, *builder,
                         analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module).getManager());
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

void add_passes(llvm::PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [&builder](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
        passes.addPass(required_pass<prepare>{});
        passes.addPass(compile_for_cpu{{}, &builder});
        // libdevice asks about the architecture through calls that this pass answers.
        if (!libdevice.empty()) llvm::cantFail(builder.parsePassPipeline(passes, "nvvm-reflect,globaldce"));
      });
  builder.registerOptimizerEarlyEPCallback(
      [&builder](llvm::ModulePassManager& passes, llvm::OptimizationLevel level, llvm::ThinOrFullLTOPhase) {
        if (libdevice.empty() || level == llvm::OptimizationLevel::O0) return;
        passes.addPass(required_pass<answer_private_tests>{});
        passes.addPass(required_pass<answer_questions>{});
        llvm::cantFail(builder.parsePassPipeline(passes, fold_answers));
        passes.addPass(required_pass<before_loop_passes>{});
      });
  builder.registerOptimizerEarlyEPCallback([&builder](llvm::ModulePassManager& passes,
                                                      llvm::OptimizationLevel level,
                                                      llvm::ThinOrFullLTOPhase phase) {
    if (level == llvm::OptimizationLevel::O0 || !libdevice.empty()) return;
    passes.addPass(split_and_simplify{{}, builder.buildFunctionSimplificationPipeline(level, phase)});
  });
  builder.registerOptimizerLastEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel, llvm::ThinOrFullLTOPhase) {
        passes.addPass(required_pass<finish>{});
      });
}

}  // namespace
}  // namespace cohort::plugin

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "cohort", COHORT_VERSION, &cohort::plugin::add_passes};
}
