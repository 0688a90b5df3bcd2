#include "gpu/spirv/target.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>

#include "common/roles.hpp"
#include "gpu/spirv/built_ins.hpp"
#include "gpu/spirv/choose_form.hpp"
#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

constexpr named_pass passes[] = {
    pass<"cohort-spirv-flatten-address-spaces", flatten_address_spaces>,
    pass<"cohort-spirv-map-library-calls", map_library_calls>,
    pass<"cohort-spirv-widen-atomics", widen_atomics>,
    pass<"cohort-spirv-prepare-for-inlining", prepare_for_inlining>,
    pass<"cohort-spirv-report-faults", report_faults>,
    pass<"cohort-spirv-choose-layouts", choose_layouts>,
    pass<"cohort-spirv-take-turns", take_turns>,
    pass<"cohort-spirv-split-by-device", split_by_device>,
    pass<"cohort-spirv-lower-printf", lower_printf>,
    pass<"cohort-spirv-map-intrinsics", map_intrinsics>,
    pass<"cohort-spirv-split-aggregates", split_aggregates>,
    pass<"cohort-spirv-legalise-integers", legalise_integers>,
    pass<"cohort-spirv-expand-divisions", expand_divisions>,
    pass<"cohort-spirv-simplify-for-back-end", simplify_for_back_end>,
    pass<"cohort-spirv-mark-joins", mark_joins>,
    pass<"cohort-spirv-restore-address-spaces", restore_address_spaces>,
    pass<"cohort-spirv-lower-atomics", lower_atomics>,
    pass<"cohort-spirv-write-image", write_image>,
};

#define COHORT_TIDY \
  "function(sroa<modify-cfg>,sccp,simplifycfg,early-cse,instcombine<no-verify-fixpoint>,adce,simplifycfg),"

constexpr target_pipeline pipeline{
    .at_start =
        "cohort-spirv-flatten-address-spaces,"
        "cohort-read-roles,"
        "cohort-keep-origins,"
        "cohort-apply-kernel-attributes,"
        "cohort-name-variable-keys,"
        "cohort-mark-external-functions,"
        "cohort-make-work-group-objects-static,"
        "cohort-move-to-local-memory,"
        "cohort-isolate-kernels,"
        "cohort-check-intrinsics,"
        "cohort-trap-throws,"
        "cohort-lower-computed-gotos,"
        "cohort-resolve-indirect-calls,"
        "cohort-spirv-map-library-calls,"
        "cohort-track-tangles,"
        "cohort-redirect-device-globals,"
        "cohort-replicate-group-scope,"
        "globaldce,"
        "cohort-share-group-scope,"
        "cohort-define-string-functions,"
        "cohort-reject-unsupported,"
        "cohort-lower-wide-conversions,"
        "cohort-spirv-widen-atomics,"
        "cohort-pass-launch-info,"
        "cohort-spirv-prepare-for-inlining,"
        "globaldce",
    .after_inlining =
        "cohort-spirv-report-faults,"
        "cohort-answer-proof-queries," COHORT_TIDY "cohort-spirv-choose-layouts," COHORT_TIDY
        "cohort-read-captures-in-place",
    .at_end =
        "cohort-spirv-split-aggregates,"
        "function(instsimplify,lower-switch,unreachableblockelim,loop-simplify),"
        "cohort-spirv-take-turns,"
        "globaldce,"
        "cohort-write-manifest,"
        "cohort-spirv-split-by-device," COHORT_TIDY
        "cohort-spirv-lower-printf,"
        "cohort-spirv-split-aggregates,"
        "function(instsimplify,lower-switch,scalarizer<load-store>,lower-constant-intrinsics,dce),"
        "cohort-spirv-map-intrinsics,"
        "cohort-spirv-legalise-integers,"
        "cohort-spirv-expand-divisions,"
        "cohort-spirv-simplify-for-back-end,"
        "function(unreachableblockelim,early-cse,dce,fix-irreducible),"
        "globaldce,"
        "cohort-spirv-mark-joins,"
        "cohort-spirv-restore-address-spaces,"
        "cohort-spirv-lower-atomics,"
        "cohort-spirv-write-image",
};

#undef COHORT_TIDY

bool is_same_in_group(const llvm::CallBase& call) {
  const llvm::Function* const callee = call.getCalledFunction();
  if (callee == nullptr) return false;
  if (role_of(*callee) == role::stop) return is_of_work_group(call);
  return llvm::is_contained({role::group_query, role::is_flat, role::is_in_step, role::is_on_cpu},
                            role_of(*callee)) ||
         is_built_in(*callee, "__spirv_SpecConstant") || is_built_in(*callee, "__spirv_ocl_");
}

bool is_provided(const llvm::Function& declaration) {
  return is_built_in(declaration) || is_fault(declaration) || declaration.getName() == "printf" ||
         llvm::is_contained(
             {role::stop, role::is_flat, role::is_in_step, role::is_on_cpu, role::require_aspect},
             role_of(declaration)) ||
         marker_kind_of(declaration) == target::marker_kind::from_any_call || has_assembly_role(declaration);
}

llvm::Value* call_fail(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> as_for_glibc) {
  llvm::Type* const pointer = builder.getPtrTy();
  return builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(fail_symbol, builder.getVoidTy(), pointer,
                                                                 pointer, builder.getInt32Ty(), pointer),
      as_for_glibc);
}

/// It only keeps the compiler from moving accesses.
bool is_empty(const llvm::InlineAsm& assembly) {
  return assembly.getAsmString().empty() && assembly.getFunctionType()->getReturnType()->isVoidTy();
}

}  // namespace

// Between the first pass and the last, global memory has no space of its own.
constinit const target_info opencl{
    .architecture = llvm::Triple::spirv64,
    .image_format = target::image_format::spirv_units,
    .image_section = ".cohort_spirv",
    .pipeline = pipeline,
    .own_passes = passes,
    .global_space = 0,
    .local_space = local_space,
    .constant_space = 0,
    .sub_group_size = 0,
    .work_group_size = nullptr,
    .is_uniform = is_same_in_group,
    .trusts_loads = true,  // Or most loops with a barrier would take turns.
    .refuses_at_launch = true,
    .links_pointers = false,
    .provides = is_provided,
    .library_prefix = COHORT_SPIRV_PREFIX,
    .printf_symbol = "printf",
    .fail_assertion = call_fail,
    .assembly_language = "empty",
    .is_in_own_language = is_empty,
    .may_exit = [](const llvm::InlineAsm&) { return false; },
    .acquires = nullptr,
    .share_launch_info = [](llvm::Function&) {},
    .name_in_image = [](llvm::StringRef symbol) { return symbol.str(); },
};

}  // namespace cohort::plugin::gpu::spirv
