#include <llvm/Passes/PassBuilder.h>

#include <cassert>

#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {
namespace {

// In the order of optimiser::stage. No pass widens induction variables: a narrow one fills fewer registers.
// NOLINTBEGIN(bugprone-suspicious-missing-comma)
constexpr llvm::StringLiteral pipelines[] = {
    "lower-expect,sroa<modify-cfg>,early-cse,simplifycfg",

    "sccp,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm,loop-rotate),"
    "instcombine<no-verify-fixpoint>,loop(loop-unroll-full),sroa<modify-cfg>",

    "early-cse<memssa>,jump-threading,correlated-propagation,simplifycfg,"
    "scalarizer<load-store>,instcombine<no-verify-fixpoint>,loop-mssa(licm,loop-rotate),"
    "loop(loop-unroll-full),sroa<modify-cfg>,gvn<no-pre;no-load-pre>,lower-constant-intrinsics,"
    "instcombine<no-verify-fixpoint>,dse,adce,simplifycfg,scalarizer<load-store>,dce",

    "mem2reg,early-cse,simplifycfg,adce",

    "lower-switch,unreachableblockelim,loop-simplify,lcssa",

    "sccp,adce,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,jump-threading,loop-mssa(licm),"
    "gvn<no-pre;no-load-pre>,dse,vector-combine,instcombine<no-verify-fixpoint>,adce,simplifycfg"};
// NOLINTEND(bugprone-suspicious-missing-comma)
static_assert(std::size(pipelines) == static_cast<std::size_t>(optimiser::stage::after_widening) + 1);

}  // namespace

optimiser::optimiser(llvm::PassBuilder& builder, llvm::FunctionAnalysisManager& analyses)
    : analyses_(analyses) {
  for (const llvm::StringRef text : pipelines)
    llvm::cantFail(builder.parsePassPipeline(stages_.emplace_back(), text));
}

void optimiser::run(stage which, llvm::Function& function) {
  analyses_.clear(function, function.getName());
  stages_[static_cast<std::size_t>(which)].run(function, analyses_);
}

void optimiser::erase(llvm::Function& function) {
  assert(function.use_empty() && "nothing refers to a working copy");
  analyses_.clear(function, function.getName());
  function.eraseFromParent();
}

}  // namespace cohort::plugin::cpu
