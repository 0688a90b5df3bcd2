// Conversions between reals and integers of more than 64 bits, for which the back end would call a library
// that a GPU does not have.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {
namespace {

using llvm::IRBuilder;
using llvm::Type;
using llvm::Value;

/// Shifts the value into 64 bits. What falls off is kept as one low bit, so the result is rounded once.
Value* real_from_unsigned(IRBuilder<>& builder, Value* wide, Type* real) {
  Type* const word = wide->getType()->getWithNewBitWidth(64);
  const auto constant = [&](std::uint64_t value) { return llvm::ConstantInt::get(word, value); };
  Value* const high = builder.CreateTrunc(builder.CreateLShr(wide, 64), word);
  Value* const excess = builder.CreateSub(
      constant(64), builder.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, high, builder.getFalse()));
  Value* const shift = builder.CreateZExt(excess, wide->getType());
  Value* const kept = builder.CreateLShr(wide, shift);
  Value* const has_lost = builder.CreateICmpNE(builder.CreateShl(kept, shift), wide);
  Value* const leading =
      builder.CreateOr(builder.CreateTrunc(kept, word), builder.CreateZExt(has_lost, word));
  constexpr std::uint64_t exponent_bias = 1023;
  Value* const scale =
      builder.CreateBitCast(builder.CreateShl(builder.CreateAdd(excess, constant(exponent_bias)), 52),
                            real->getWithNewType(builder.getDoubleTy()));
  return builder.CreateFMul(builder.CreateUIToFP(leading, real), builder.CreateFPTrunc(scale, real));
}

/// Each step is exact.
Value* unsigned_from_real(IRBuilder<>& builder, Value* real, Type* wide) {
  Type* const word = wide->getWithNewBitWidth(64);
  Type* const type = real->getType();
  Value* const high =
      builder.CreateFPToUI(builder.CreateFMul(real, llvm::ConstantFP::get(type, 0x1p-64)), word);
  Value* const rest = builder.CreateFSub(
      real, builder.CreateFMul(builder.CreateUIToFP(high, type), llvm::ConstantFP::get(type, 0x1p64)));
  return builder.CreateOr(builder.CreateShl(builder.CreateZExt(high, wide), 64),
                          builder.CreateZExt(builder.CreateFPToUI(rest, word), wide));
}

Value* real_from_integer(llvm::Instruction& conversion) {
  IRBuilder<> builder(&conversion);
  Value* const integer = conversion.getOperand(0);
  if (llvm::isa<llvm::UIToFPInst>(conversion))
    return real_from_unsigned(builder, integer, conversion.getType());
  Value* const magnitude = real_from_unsigned(
      builder, builder.CreateBinaryIntrinsic(llvm::Intrinsic::abs, integer, builder.getFalse()),
      conversion.getType());
  return builder.CreateSelect(builder.CreateIsNeg(integer), builder.CreateFNeg(magnitude), magnitude);
}

Value* integer_from_real(llvm::Instruction& conversion) {
  IRBuilder<> builder(&conversion);
  Value* const real = builder.CreateFPExt(conversion.getOperand(0),
                                          conversion.getType()->getWithNewType(builder.getDoubleTy()));
  Value* const magnitude = unsigned_from_real(
      builder, builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, real), conversion.getType());
  return builder.CreateSelect(builder.CreateFCmpOLT(real, llvm::ConstantFP::getZero(real->getType())),
                              builder.CreateNeg(magnitude), magnitude);
}

}  // namespace

void lower_wide_conversions(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(function))) {
      const bool makes_real = llvm::isa<llvm::UIToFPInst, llvm::SIToFPInst>(each);
      if (!makes_real && !llvm::isa<llvm::FPToUIInst, llvm::FPToSIInst>(each)) continue;
      if ((makes_real ? each.getOperand(0) : &each)->getType()->getScalarSizeInBits() <= 64) continue;
      each.replaceAllUsesWith(makes_real ? real_from_integer(each) : integer_from_real(each));
      each.eraseFromParent();
    }
  }
}

}  // namespace cohort::plugin::gpu
