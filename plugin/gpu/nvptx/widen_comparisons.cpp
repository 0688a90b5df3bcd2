// The back end takes a word's bytes out through 16-bit registers, which the hardware does not have, and each
// step costs an instruction. Compared where they lie in the word, two bytes cost one or two.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

struct part_of_word {
  llvm::Value* word = nullptr;
  std::uint64_t shift = 0;
};

part_of_word part_in(llvm::Value* narrow) {
  using namespace llvm::PatternMatch;
  part_of_word found;
  if (!match(narrow, m_Trunc(m_LShr(m_Value(found.word), m_ConstantInt(found.shift)))) &&
      !match(narrow, m_Trunc(m_Value(found.word))))
    return {};
  const bool fits =
      found.word->getType()->isIntegerTy(32) && found.shift + narrow->getType()->getIntegerBitWidth() <= 32;
  return fits ? found : part_of_word{};
}

/// Null unless both operands are parts of words, or one is a constant.
llvm::Value* widened(llvm::ICmpInst& comparison) {
  llvm::Type* const narrow = comparison.getOperand(0)->getType();
  if (!narrow->isIntegerTy(8) && !narrow->isIntegerTy(16)) return nullptr;
  llvm::IRBuilder<> builder(&comparison);
  const part_of_word left = part_in(comparison.getOperand(0));
  part_of_word right = part_in(comparison.getOperand(1));
  if (const auto* const constant = llvm::dyn_cast<llvm::ConstantInt>(comparison.getOperand(1)))
    right = {builder.getInt32(static_cast<std::uint32_t>(constant->getZExtValue() << left.shift)),
             left.shift};
  if (left.word == nullptr || right.word == nullptr) return nullptr;

  const unsigned bits = narrow->getIntegerBitWidth();
  const std::uint64_t ones = (std::uint64_t{1} << bits) - 1;
  if (comparison.isEquality() && left.shift == right.shift) {
    return builder.CreateICmp(comparison.getPredicate(),
                              builder.CreateAnd(builder.CreateXor(left.word, right.word), ones << left.shift),
                              builder.getInt32(0));
  }
  const auto extended = [&](part_of_word part) {
    return comparison.isSigned()
               ? builder.CreateAShr(builder.CreateShl(part.word, 32 - bits - part.shift), 32 - bits)
               : builder.CreateAnd(builder.CreateLShr(part.word, part.shift), ones);
  };
  llvm::Value* const first = extended(left);
  return builder.CreateICmp(comparison.getPredicate(), first, extended(right));
}

}  // namespace

void widen_comparisons(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(function))) {
      auto* const comparison = llvm::dyn_cast<llvm::ICmpInst>(&each);
      llvm::Value* const wide = comparison != nullptr ? widened(*comparison) : nullptr;
      if (wide == nullptr) continue;
      comparison->replaceAllUsesWith(wide);
      comparison->eraseFromParent();
    }
  }
}

}  // namespace cohort::plugin::gpu::nvptx
