#include "registry.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include "check/passes.hpp"
#include "common/passes.hpp"
#include "cpu/passes.hpp"
#include "gpu/nvptx/target.hpp"
#include "gpu/passes.hpp"
#include "gpu/spirv/target.hpp"
#include "tangles/passes.hpp"

namespace cohort::plugin {
namespace {

constexpr const gpu::target_info* gpu_targets[] = {&gpu::nvptx::nvidia, &gpu::spirv::opencl};

constexpr target_pipeline host_pipeline{
    .at_start =
        "cohort-read-roles,"
        "cohort-keep-origins,"
        "cohort-apply-kernel-attributes,"
        "cohort-name-variable-keys,"
        "cohort-make-work-group-objects-static,"
        "cohort-cpu-take-device-code,"
        "cohort-check-allow-end-pointers,"
        "cohort-track-tangles,"
        "cohort-embed-images,"
        "cohort-cpu-describe-local-memory,"
        "cohort-cpu-number-stages,"
        "cohort-cpu-compile-kernels,"
        "cohort-check-mark-uses",
    .after_inlining = "cohort-cpu-split-index-checks,cohort-check-drop-needless-uses",
    .at_end = "cohort-cpu-release-vector-code,cohort-check-follow-values",
};

const gpu::target_info* gpu_of(const llvm::Module& module) {
  const auto* const found = llvm::find_if(gpu_targets, [&](const auto* each) {
    return each->architecture == module.getTargetTriple().getArch();
  });
  return found != std::end(gpu_targets) ? *found : nullptr;
}

template <void (*Run)(llvm::Module&, const gpu::target_info&)>
void on_gpu(llvm::Module& module) {
  if (const gpu::target_info* const gpu = gpu_of(module)) return Run(module, *gpu);
  module.getContext().emitError("this pass is for a GPU's code, and Cohort has no GPU target for '" +
                                module.getTargetTriple().str() + "'. Give one with -mtriple");
}

bool is_for_gpu(const llvm::CallBase& call) {
  const auto* const assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand());
  const llvm::Function* const callee = call.getCalledFunction();
  return llvm::any_of(gpu_targets, [&](const gpu::target_info* gpu) {
    if (assembly != nullptr) return !assembly->getAsmString().empty() && gpu->is_in_own_language(*assembly);
    return callee != nullptr && callee->isDeclaration() &&
           (callee->getName().starts_with(gpu->library_prefix) ||
            (callee->isIntrinsic() && gpu->provides(*callee)));
  });
}

void take_device_code(llvm::Module& module) { cpu::take_device_code(module, is_for_gpu); }

constexpr named_pass shared_passes[] = {
    pass<"cohort-read-roles", read_roles>,
    pass<"cohort-keep-origins", keep_origins>,
    pass<"cohort-apply-kernel-attributes", apply_kernel_attributes>,
    pass<"cohort-name-variable-keys", name_variable_keys>,
    pass<"cohort-make-work-group-objects-static", make_work_group_objects_static>,

    pass<"cohort-track-tangles", tangles::track_tangles>,
    pass<"cohort-thread-cleanups", tangles::thread_all_cleanups>,

    pass<"cohort-cpu-take-device-code", take_device_code>,
    pass<"cohort-cpu-describe-local-memory", cpu::describe_local_memory>,
    pass<"cohort-cpu-number-stages", cpu::number_stages>,
    pass<"cohort-cpu-compile-kernels", cpu::compile_kernels>,
    pass<"cohort-cpu-split-index-checks", cpu::split_index_checks>,
    pass<"cohort-cpu-release-vector-code", cpu::release_vector_code>,

    pass<"cohort-check-allow-end-pointers", check::allow_end_pointers>,
    pass<"cohort-check-mark-uses", check::mark_uses>,
    pass<"cohort-check-drop-needless-uses", check::drop_needless_uses>,
    pass<"cohort-check-follow-values", check::follow_values>,

    pass<"cohort-mark-external-functions", gpu::mark_external_functions>,
    pass<"cohort-move-to-local-memory", on_gpu<gpu::move_to_local_memory>>,
    pass<"cohort-isolate-kernels", on_gpu<gpu::isolate_kernels>>,
    pass<"cohort-check-intrinsics", gpu::check_intrinsics>,
    pass<"cohort-trap-throws", on_gpu<gpu::trap_throws>>,
    pass<"cohort-lower-computed-gotos", gpu::lower_computed_gotos>,
    pass<"cohort-resolve-indirect-calls", on_gpu<gpu::resolve_indirect_calls>>,
    pass<"cohort-redirect-device-globals", on_gpu<gpu::redirect_device_globals>>,
    pass<"cohort-replicate-group-scope", on_gpu<gpu::replicate_group_scope>>,
    pass<"cohort-share-group-scope", on_gpu<gpu::share_group_scope>>,
    pass<"cohort-define-string-functions", gpu::define_string_functions>,
    pass<"cohort-reject-unsupported", on_gpu<gpu::reject_unsupported>>,
    pass<"cohort-lower-wide-conversions", gpu::lower_wide_conversions>,
    pass<"cohort-pass-launch-info", on_gpu<gpu::pass_launch_info>>,
    pass<"cohort-relax-plain-assembly", gpu::relax_plain_assembly>,
    pass<"cohort-inline-library", gpu::inline_library>,
    pass<"cohort-read-captures-in-place", gpu::read_captures_in_place>,
    pass<"cohort-widen-large-copies", gpu::widen_large_copies>,
    pass<"cohort-answer-proof-queries", on_gpu<gpu::answer_proof_queries>>,
    pass<"cohort-hoist-memory-order", on_gpu<gpu::hoist_memory_order>>,
    pass<"cohort-add-disjoint-twins", on_gpu<gpu::add_disjoint_twins>>,
    pass<"cohort-unroll-strided-loops", gpu::unroll_strided_loops>,
    pass<"cohort-align-private-arrays", gpu::align_private_arrays>,
    pass<"cohort-list-launch-values", on_gpu<gpu::list_launch_values>>,
    pass<"cohort-write-manifest", on_gpu<gpu::write_manifest>>,
    pass<"cohort-report-back-end-failure", gpu::report_back_end_failure>,
    pass<"cohort-embed-images", gpu::embed_images>,
};

}  // namespace

std::vector<named_pass> single_passes() {
  std::vector<named_pass> passes(std::begin(shared_passes), std::end(shared_passes));
  llvm::append_range(passes, cpu::single_steps());
  for (const gpu::target_info* const each : gpu_targets) llvm::append_range(passes, each->own_passes);
  return passes;
}

const target_pipeline* pipeline_for(const llvm::Module& module) {
  if (const gpu::target_info* const gpu = gpu_of(module)) return &gpu->pipeline;
  const llvm::Triple& triple = module.getTargetTriple();
  return triple.isGPU() || triple.isSPIR() ? nullptr : &host_pipeline;
}

}  // namespace cohort::plugin
