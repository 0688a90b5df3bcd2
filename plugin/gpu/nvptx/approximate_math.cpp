#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

#include <limits>
#include <numbers>

#include "common/calls.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

namespace intrinsics = llvm::Intrinsic;

/// Writes what stands for one call of the C library. LLVM knows exp2, and simplifies around it.
class approximator : llvm::IRBuilder<> {
 public:
  explicit approximator(llvm::CallInst& call) : IRBuilder(&call), call_(call) {
    setFastMathFlags(call.getFastMathFlags());
  }

  /// Null if it has no approximation.
  llvm::Value* approximation(llvm::StringRef name) {
    if (!call_.getType()->isFloatTy() || !call_.hasApproxFunc()) return nullptr;
    llvm::Value* const x = call_.getArgOperand(0);
    if (name == "sin") return sine(x);
    if (name == "cos") return cosine(x);
    if (name == "tan") return CreateFDiv(sine(x), cosine(x));
    if (name == "exp") return exp2(times(x, std::numbers::log2e));
    if (name == "exp10") return exp2(times(x, std::numbers::ln10 / std::numbers::ln2));
    if (name == "log2") return log2(x);
    if (name == "log") return times(log2(x), std::numbers::ln2);
    if (name == "log10") return times(log2(x), std::numbers::ln2 / std::numbers::ln10);
    return name == "pow" && call_.hasNoNaNs() ? power(x, call_.getArgOperand(1)) : nullptr;
  }

  /// The exponent is mostly a helper's parameter yet, so the choice waits for inlining.
  llvm::Value* with_constant_powers(llvm::Value* general) {
    llvm::Value* const x = call_.getArgOperand(0);
    llvm::Value* const y = call_.getArgOperand(1);
    llvm::Value* const is_constant = CreateIntrinsic(intrinsics::is_constant, y->getType(), y);
    const auto add = [&](double exponent, llvm::Value* product) {
      general = CreateSelect(CreateAnd(is_constant, CreateFCmpOEQ(y, number(exponent))), product, general);
    };
    // The other cases are computed for every x, and must not be poison.
    llvm::FastMathFlags flags = call_.getFastMathFlags();
    flags.setNoInfs(false);
    flags.setNoNaNs(false);
    setFastMathFlags(flags);
    llvm::Value* const square = CreateFMul(x, x);
    add(2, square);
    if (!call_.hasApproxFunc()) return general;
    add(3, CreateFMul(square, x));
    add(4, CreateFMul(square, square));
    add(-1, CreateFDiv(number(1), x));
    add(-2, CreateFDiv(number(1), square));
    return general;
  }

 private:
  llvm::Value* number(double value) { return llvm::ConstantFP::get(call_.getType(), value); }
  llvm::Value* times(llvm::Value* x, double factor) { return CreateFMul(x, number(factor)); }
  llvm::Value* exp2(llvm::Value* x) { return CreateUnaryIntrinsic(intrinsics::exp2, x); }

  llvm::Value* native(intrinsics::ID flushing, intrinsics::ID whole, llvm::Value* x) {
    const bool flushes = call_.getFunction()->getDenormalMode(llvm::APFloat::IEEEsingle()).inputsAreZero();
    return CreateIntrinsic(flushes ? flushing : whole, {}, x);
  }
  llvm::Value* sine(llvm::Value* x) {
    return native(intrinsics::nvvm_sin_approx_ftz_f, intrinsics::nvvm_sin_approx_f, x);
  }
  llvm::Value* cosine(llvm::Value* x) {
    return native(intrinsics::nvvm_cos_approx_ftz_f, intrinsics::nvvm_cos_approx_f, x);
  }
  llvm::Value* log2(llvm::Value* x) {
    return native(intrinsics::nvvm_lg2_approx_ftz_f, intrinsics::nvvm_lg2_approx_f, x);
  }

  /// Unlike CUDA's __powf, it is right for a negative base, and for 0 to the power of 0.
  llvm::Value* power(llvm::Value* x, llvm::Value* y) {
    llvm::FastMathFlags flags = getFastMathFlags();
    flags.setNoInfs(false);
    setFastMathFlags(flags);
    llvm::Value* const logarithm = CreateMaxNum(log2(CreateUnaryIntrinsic(intrinsics::fabs, x)),
                                                number(std::numeric_limits<float>::lowest()));
    llvm::Value* const size = exp2(CreateFMul(y, logarithm));
    llvm::Value* const half = times(y, 0.5);
    llvm::Value* const is_odd = CreateFCmpONE(half, CreateUnaryIntrinsic(intrinsics::trunc, half));
    return CreateSelect(CreateAnd(CreateFCmpOLT(x, number(0)), is_odd), CreateFNeg(size), size);
  }

  llvm::CallInst& call_;
};

/// "pow" for llvm.pow, and for the C library's functions of that name. Empty if it is not of a real.
llvm::StringRef math_function_of(const llvm::CallInst& call) {
  const llvm::Function* const callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || call.arg_empty() ||
      !(call.getType()->isFloatTy() || call.getType()->isDoubleTy()) ||
      llvm::any_of(call.args(), [&](const llvm::Use& each) { return each->getType() != call.getType(); }))
    return {};
  llvm::StringRef name = callee->getName();
  if (callee->isIntrinsic()) {
    name = name.split('.').second.split('.').first;
  } else if (is_external(*callee) || (call.getType()->isFloatTy() && !name.consume_back("f"))) {
    return {};
  }
  return call.arg_size() == (name == "pow" ? 2U : 1U) ? name : "";
}

}  // namespace

void approximate_math(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(function))) {
      auto* const call = llvm::dyn_cast<llvm::CallInst>(&each);
      const llvm::StringRef name = call != nullptr ? math_function_of(*call) : "";
      if (name.empty()) continue;
      approximator writer(*call);
      llvm::Value* result = writer.approximation(name);
      if (name == "pow" && !function.hasOptNone()) {
        if (result == nullptr) result = llvm::IRBuilder<>(call).Insert(call->clone());
        result = writer.with_constant_powers(result);
      }
      if (result == nullptr) continue;
      call->replaceAllUsesWith(result);
      call->eraseFromParent();
    }
  }
}

}  // namespace cohort::plugin::gpu::nvptx
