// Makes one variant of a flattened kernel, and optimises it as the code of one work-item.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BuildLibCalls.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <cohort/abi.hpp>

#include "common/calls.hpp"
#include "cpu/markers.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

void bound(marker kind, std::uint64_t limit, Function& kernel) {
  for (CallInst* const call : calls_of(kind, kernel)) {
    const unsigned bits = call->getType()->getIntegerBitWidth();
    call->addRangeRetAttr(ConstantRange(APInt(bits, 0), APInt(bits, limit)));
  }
}

/// The kernel object, `worker`, and what the library calls constant.
bool is_constant_memory(const Value* address) {
  const Value* object = getUnderlyingObject(address, 0);
  if (const auto* const call = dyn_cast<IntrinsicInst>(object);
      call != nullptr && call->getIntrinsicID() == Intrinsic::threadlocal_address)
    object = call->getArgOperand(0);
  return isa<Argument>(object) || marker_of(object) == marker::constant ||
         (isa<GlobalVariable>(object) && object->getName() == COHORT_WORKER_SYMBOL);
}

/// Such a load can be repeated after a stop, so its value need not be saved.
void mark_constant_loads(Function& kernel) {
  for (Instruction& each : instructions(kernel)) {
    auto* const load = dyn_cast<LoadInst>(&each);
    if (load != nullptr && load->isSimple() && is_constant_memory(load->getPointerOperand()))
      load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(kernel.getContext(), {}));
  }
}

/// A kernel has no errno of its own. Without it, sqrt and its kin are plain arithmetic.
void forget_errno(Function& kernel, const TargetLibraryInfo& library) {
  for (Instruction& each : instructions(kernel)) {
    auto* const call = dyn_cast<CallInst>(&each);
    Function* const callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee == nullptr || !callee->isDeclaration()) continue;
    inferNonMandatoryLibFuncAttrs(*callee, library);
    if (callee->getMemoryEffects().getWithoutLoc(IRMemLocation::ErrnoMem).doesNotAccessMemory() ||
        is_contained({"erf", "erff", "erfc", "erfcf"}, callee->getName()))
      call->setDoesNotAccessMemory();
    if (getIntrinsicForCallSite(*call, &library) == Intrinsic::sqrt)
      call->setCalledFunction(
          Intrinsic::getOrInsertDeclaration(kernel.getParent(), Intrinsic::sqrt, call->getType()));
  }
}

/// `#pragma unroll` is meant for a GPU. Here each instruction becomes several, so a long body gains nothing
/// by being repeated, and costs seconds to compile. A collective does gain from operands that become
/// constants.
void keep_long_loops(Function& kernel) {
  constexpr unsigned longest_unrolled = 100;  // In instructions.
  const LoopInfo loops{DominatorTree(kernel)};
  for (Loop* const loop : loops.getLoopsInPreorder()) {
    if (hasUnrollTransformation(loop) != TM_ForcedByUser) continue;
    unsigned length = 0;
    bool has_collective = false;
    for (const BasicBlock* const block : loop->blocks()) {
      length += static_cast<unsigned>(block->size());
      has_collective |= any_of(*block, [](const Instruction& each) {
        return has_members(marker_of(&each)) || marker_of(&each) == marker::stop;
      });
    }
    if (length > longest_unrolled && !has_collective)
      loop->setLoopID(
          makePostTransformationMetadata(kernel.getContext(), loop->getLoopID(), {"llvm.loop.unroll."}, {}));
  }
}

/// Fibers round such a product and its sum apart, unless the program was built for a processor that fuses.
void keep_unfused(Function& kernel) {
  for (Instruction& each : make_early_inc_range(instructions(kernel))) {
    auto* const call = dyn_cast<IntrinsicInst>(&each);
    if (call == nullptr || call->getIntrinsicID() != Intrinsic::fmuladd) continue;
    IRBuilder<> builder(call);
    builder.setFastMathFlags(call->getFastMathFlags());
    Value* const product = builder.CreateFMul(call->getArgOperand(0), call->getArgOperand(1));
    call->replaceAllUsesWith(builder.CreateFAdd(product, call->getArgOperand(2)));
    call->eraseFromParent();
  }
}

/// sincos has no vector form that returns its results in registers.
void split_sincos(Function& kernel) {
  for (Instruction& each : make_early_inc_range(instructions(kernel))) {
    const Function* const callee = callee_of(each);
    if (callee == nullptr || !callee->isDeclaration() || callee->arg_size() != 3 ||
        !is_contained({"sincos", "sincosf"}, callee->getName()))
      continue;
    IRBuilder<> builder(&each);
    builder.CreateStore(builder.CreateUnaryIntrinsic(Intrinsic::sin, each.getOperand(0)), each.getOperand(1));
    builder.CreateStore(builder.CreateUnaryIntrinsic(Intrinsic::cos, each.getOperand(0)), each.getOperand(2));
    each.eraseFromParent();
  }
}

/// Returns whether the kernel now needs more than the rest of the program.
bool allow_avx2(Function& kernel) {
  const std::string features = kernel.getFnAttribute("target-features").getValueAsString().str();
  const auto names = [&](StringRef feature) { return has_feature(kernel, feature); };
  if (kernel.getParent()->getTargetTriple().getArch() != Triple::x86_64 || names("+avx2") || names("-avx2"))
    return false;
  if (!names("+fma")) keep_unfused(kernel);
  kernel.addFnAttr("target-features", features + (features.empty() ? "" : ",") +
                                          "+avx2,+bmi,+bmi2,+f16c,+fma,+lzcnt,+movbe,+popcnt");
  return true;
}

}  // namespace

bool has_feature(const Function& function, StringRef feature) {
  return is_contained(split(function.getFnAttribute("target-features").getValueAsString(), ','), feature);
}

void specialise(Function& kernel, variant& form, flattener& inliner, optimiser& passes) {
  do {
    answer(marker::lane_count, form.lanes, kernel);
    answer(marker::is_sub_group, form.is_sub_group, kernel);
    answer(marker::stays_in_row, form.stays_in_row, kernel);
    answer(marker::is_regular, form.is_regular, kernel);
    answer(marker::stays_in_range_row, form.stays_in_range_row, kernel);
    answer(marker::begin_work_item, 0, kernel);
    bound(marker::lane, form.lanes, kernel);
    bound(marker::first_item, target::max_work_group_size, kernel);
    if (form.lanes < 64) {
      bound(marker::ballot, std::uint64_t{1} << form.lanes, kernel);
      bound(marker::active_lanes, std::uint64_t{1} << form.lanes, kernel);
    }
    if (form.has_vector_math) split_sincos(kernel);
    forget_errno(kernel, passes.get<TargetLibraryAnalysis>(kernel));
    mark_constant_loads(kernel);
    keep_long_loops(kernel);
    passes.run(optimiser::stage::expose_constants, kernel);
  } while (inliner.inline_calls(kernel));  // A call through a pointer may have become a direct one.
  mark_constant_loads(kernel);
  passes.run(optimiser::stage::in_full, kernel);
  mark_constant_loads(kernel);
  look_through(marker::constant, kernel);
  form.needs_avx2 = allow_avx2(kernel);
  // clang tunes most code for Intel's processors to half of AVX-512's width, but lanes fill all of it.
  if (!kernel.hasFnAttribute("prefer-vector-width")) kernel.addFnAttr("prefer-vector-width", "512");
  if (form.has_vector_math && has_feature(kernel, "+avx2")) kernel.addFnAttr(vector_math_attribute);
  passes.run(optimiser::stage::canonical, kernel);
}

}  // namespace cohort::plugin::cpu
