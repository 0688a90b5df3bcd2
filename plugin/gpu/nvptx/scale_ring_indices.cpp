// An index into a ring in local memory, `(first + i) % 1024`, takes a sum, a mask and a shift in each turn of
// a loop. Counted in bytes it needs no shift, and the load adds the ring's address by itself.
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

/// Null unless it is an element of a ring.
llvm::Value* in_bytes(llvm::GetElementPtrInst& element, llvm::ScalarEvolution& evolution) {
  using namespace llvm::PatternMatch;
  llvm::Value* index = nullptr;
  const llvm::APInt* mask = nullptr;
  const auto masked = m_OneUse(m_And(m_Value(index), m_APInt(mask)));
  if (element.getNumIndices() != 1 || !element.getType()->isPointerTy() ||
      !match(element.getOperand(1), m_ZExtOrSelf(masked)))
    return nullptr;

  const std::uint64_t size = element.getDataLayout().getTypeAllocSize(element.getSourceElementType());
  const unsigned space = llvm::getUnderlyingObject(&element)->getType()->getPointerAddressSpace();
  if (space != llvm::NVPTXAS::ADDRESS_SPACE_SHARED || size == 1 || !llvm::isPowerOf2_64(size)) return nullptr;
  const unsigned shift = llvm::Log2_64(size);
  if (mask->countl_zero() <= shift || !llvm::isa<llvm::SCEVAddRecExpr>(evolution.getSCEV(index)))
    return nullptr;

  llvm::IRBuilder<> builder(&element);
  llvm::Value* const offset = builder.CreateAnd(builder.CreateShl(index, shift), *mask << shift);
  return builder.CreatePtrAdd(element.getPointerOperand(),
                              builder.CreateZExt(offset, element.getOperand(1)->getType()), "",
                              element.getNoWrapFlags());
}

}  // namespace

llvm::PreservedAnalyses scale_ring_indices(llvm::Module& module, llvm::ModuleAnalysisManager& analyses,
                                           const pipeline_settings& /*settings*/) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    auto& evolution = function_analyses(module, analyses).getResult<llvm::ScalarEvolutionAnalysis>(function);
    for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(function))) {
      auto* const element = llvm::dyn_cast<llvm::GetElementPtrInst>(&each);
      llvm::Value* const scaled = element != nullptr ? in_bytes(*element, evolution) : nullptr;
      if (scaled == nullptr) continue;
      element->replaceAllUsesWith(scaled);
      element->eraseFromParent();
    }
  }
  return llvm::PreservedAnalyses::none();
}

}  // namespace cohort::plugin::gpu::nvptx
