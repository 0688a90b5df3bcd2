#include "gpu/nvptx/target.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include <cohort/abi.hpp>

#include "gpu/nvptx/foreign_ptx.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

constexpr named_pass passes[] = {
    pass<"cohort-nvptx-bound-launches", bound_launches>,
    pass<"cohort-nvptx-mark-waiting-ptx", mark_waiting_ptx>,
    pass<"cohort-nvptx-approximate-math", approximate_math>,
    pass<"cohort-nvptx-map-library-calls", map_library_calls>,
    pass<"cohort-nvptx-lower-native-atomics", lower_native_atomics>,
    pass<"cohort-nvptx-discount-assembly", discount_assembly>,
    pass<"cohort-nvptx-answer-private-tests", answer_private_tests>,
    pass<"cohort-nvptx-keep-counts", keep_counts>,
    pass<"cohort-nvptx-move-to-start", move_to_start>,
    pass<"cohort-nvptx-drop-idle-fences", drop_idle_fences>,
    pass<"cohort-nvptx-allow-unrolling", allow_unrolling>,
    pass<"cohort-nvptx-end-unrolling", end_unrolling>,
    pass<"cohort-nvptx-check-limits", check_limits>,
    pass<"cohort-nvptx-name-address-spaces", name_address_spaces>,
    pass<"cohort-nvptx-scale-ring-indices", scale_ring_indices>,
    pass<"cohort-nvptx-widen-comparisons", widen_comparisons>,
    pass<"cohort-nvptx-protect-float-bits", protect_float_bits>,
    pass<"cohort-nvptx-hide-from-folding", hide_from_folding>,
    pass<"cohort-nvptx-await-predecessor", await_predecessor>,
    pass<"cohort-nvptx-admit-divergent-calls", admit_divergent_calls>,
    pass<"cohort-nvptx-mark-unbounded-stack", mark_unbounded_stack>,
    pass<"cohort-nvptx-note-source-lines", note_source_lines>,
    pass<"cohort-nvptx-name-symbols", name_symbols>,
};

constexpr target_pipeline pipeline{
    .at_start =
        "cohort-read-roles,"
        "cohort-keep-origins,"
        "cohort-apply-kernel-attributes,"
        "cohort-name-variable-keys,"
        "cohort-nvptx-bound-launches,"
        "cohort-mark-external-functions,"
        "cohort-make-work-group-objects-static,"
        "cohort-move-to-local-memory,"
        "cohort-isolate-kernels,"
        "cohort-check-intrinsics,"
        "cohort-trap-throws,"
        "cohort-lower-computed-gotos,"
        "cohort-resolve-indirect-calls,"
        "cohort-nvptx-mark-waiting-ptx,"
        "cohort-track-tangles,"
        "cohort-redirect-device-globals,"
        "cohort-replicate-group-scope,"
        "globaldce,"
        "cohort-share-group-scope,"
        "cohort-nvptx-approximate-math,"
        "cohort-nvptx-map-library-calls,"
        "cohort-define-string-functions,"
        "cohort-reject-unsupported,"
        "cohort-lower-wide-conversions,"
        "cohort-nvptx-lower-native-atomics,"
        "cohort-pass-launch-info,"
        "cohort-relax-plain-assembly,"
        "cohort-nvptx-discount-assembly,"
        "cohort-inline-library,"
        "nvvm-reflect,"  // Answers libdevice's questions about the architecture.
        "globaldce",
    .after_inlining =
        "cohort-nvptx-answer-private-tests,"
        "cohort-nvptx-keep-counts,"
        "cohort-answer-proof-queries,"
        // Drops what those answers rule out.
        "function(sccp,simplifycfg,early-cse,instcombine<no-verify-fixpoint>,adce,simplifycfg,loop-simplify),"
        "cohort-nvptx-move-to-start,"
        "cohort-hoist-memory-order,"
        "cohort-read-captures-in-place,"
        "cohort-align-private-arrays,"
        "cohort-add-disjoint-twins,"
        "cohort-nvptx-drop-idle-fences,"
        "function(loop-mssa(licm)),"
        "cohort-unroll-strided-loops,"
        "cohort-nvptx-allow-unrolling",
    .at_end =
        "cohort-nvptx-end-unrolling,"
        "cohort-widen-large-copies,"
        "cohort-nvptx-check-limits,"
        "cohort-nvptx-name-address-spaces,"
        "cohort-nvptx-scale-ring-indices,"
        "cohort-nvptx-widen-comparisons,"
        "cohort-nvptx-protect-float-bits,"
        "cohort-list-launch-values,"
        "cohort-nvptx-hide-from-folding,"
        "cohort-nvptx-await-predecessor,"
        "cohort-nvptx-admit-divergent-calls,"
        "cohort-nvptx-mark-unbounded-stack,"
        "cohort-nvptx-note-source-lines,"
        "cohort-write-manifest,"
        "cohort-nvptx-name-symbols,"
        "cohort-report-back-end-failure",
};

constexpr llvm::StringLiteral printf_of_driver = "vprintf";
constexpr llvm::StringLiteral assert_of_driver = "__assertfail";

llvm::Value* block_size(llvm::IRBuilderBase& builder) {
  using namespace llvm::Intrinsic;
  llvm::Value* size = builder.getInt32(1);
  for (const ID axis : {nvvm_read_ptx_sreg_ntid_x, nvvm_read_ptx_sreg_ntid_y, nvvm_read_ptx_sreg_ntid_z})
    size = builder.CreateMul(size, builder.CreateIntrinsic(axis, {}));
  return size;
}

bool is_same_in_block(const llvm::CallBase& call) {
  using namespace llvm::Intrinsic;
  return llvm::is_contained(
      {nvvm_read_ptx_sreg_ntid_x, nvvm_read_ptx_sreg_ntid_y, nvvm_read_ptx_sreg_ntid_z,
       nvvm_read_ptx_sreg_ctaid_x, nvvm_read_ptx_sreg_ctaid_y, nvvm_read_ptx_sreg_ctaid_z,
       nvvm_read_ptx_sreg_nctaid_x, nvvm_read_ptx_sreg_nctaid_y, nvvm_read_ptx_sreg_nctaid_z,
       nvvm_read_ptx_sreg_cluster_ctaid_x, nvvm_read_ptx_sreg_cluster_ctaid_y,
       nvvm_read_ptx_sreg_cluster_ctaid_z, nvvm_read_ptx_sreg_cluster_nctaid_x,
       nvvm_read_ptx_sreg_cluster_nctaid_y, nvvm_read_ptx_sreg_cluster_nctaid_z,
       nvvm_read_ptx_sreg_cluster_ctarank, nvvm_read_ptx_sreg_cluster_nctarank},
      call.getIntrinsicID());
}

bool is_provided(const llvm::Function& declaration) {
  const llvm::StringRef name = declaration.getName();
  return name.starts_with("llvm.nvvm.") || name == printf_of_driver || name == assert_of_driver ||
         name == "__nvvm_reflect";
}

llvm::Value* call_assert_of_driver(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> as_for_glibc) {
  llvm::SmallVector<llvm::Value*> arguments(as_for_glibc);
  arguments.push_back(builder.getInt64(1));  // The size of a character.
  llvm::Type* const pointer = builder.getPtrTy();
  return builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(
                                assert_of_driver, builder.getVoidTy(), pointer, pointer, builder.getInt32Ty(),
                                pointer, builder.getInt64Ty()),
                            arguments);
}

bool acquires(const llvm::Instruction& atomic) {
  const auto* const assembly =
      llvm::cast<llvm::InlineAsm>(llvm::cast<llvm::CallBase>(atomic).getCalledOperand());
  return assembly->getAsmString().contains(".acq");
}

void make_grid_constant(llvm::Function& kernel) {
  kernel.addParamAttr(0, llvm::Attribute::get(kernel.getContext(), "nvvm.grid_constant"));
}

}  // namespace

constinit const target_info nvidia{
    .architecture = llvm::Triple::nvptx64,
    .image_format = target::image_format::cuda_fatbin,
    .image_section = ".nv_fatbin",
    .pipeline = pipeline,
    .own_passes = passes,
    .global_space = llvm::NVPTXAS::ADDRESS_SPACE_GLOBAL,
    .local_space = llvm::NVPTXAS::ADDRESS_SPACE_SHARED,
    .constant_space = llvm::NVPTXAS::ADDRESS_SPACE_CONST,
    .sub_group_size = 32,
    .work_group_size = block_size,
    .is_uniform = is_same_in_block,
    .trusts_loads = false,
    .refuses_at_launch = false,
    .links_pointers = true,
    .provides = is_provided,
    .library_prefix = "__nv_",
    .printf_symbol = printf_of_driver,
    .fail_assertion = call_assert_of_driver,
    .assembly_language = "PTX",
    .is_in_own_language = is_ptx,
    .may_exit = may_exit,
    .acquires = acquires,
    .share_launch_info = make_grid_constant,
    .name_in_image = ptx_name,
};

}  // namespace cohort::plugin::gpu::nvptx
