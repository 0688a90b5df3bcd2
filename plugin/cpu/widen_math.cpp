// Calls of the C library's maths become calls of glibc's vector forms, in libmvec.
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Module.h>

#include "cpu/lane_builder.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

// cbrt and log1p are left out: SYCL allows them 2 ulp, and libmvec promises 4.
constexpr StringLiteral of_one[] = {"acos", "acosh", "asin", "asinh", "atan",  "atanh", "cos",
                                    "cosh", "erf",   "erfc", "exp",   "exp10", "exp2",  "expm1",
                                    "log",  "log10", "log2", "sin",   "sinh",  "tan",   "tanh"};
constexpr StringLiteral of_two[] = {"atan2", "hypot", "pow"};

}  // namespace

StringRef vector_math_name(const Instruction& instruction) {
  const auto* const call = dyn_cast<CallInst>(&instruction);
  const Function* const callee = call != nullptr ? call->getCalledFunction() : nullptr;
  Type* const type = instruction.getType();
  if (callee == nullptr || !callee->isDeclaration() || !(type->isFloatTy() || type->isDoubleTy()) ||
      !call->getFunction()->hasFnAttribute(vector_math_attribute) ||
      any_of(call->args(), [&](const Use& each) { return each->getType() != type; }))
    return {};
  StringRef name = callee->getName();
  if (callee->isIntrinsic()) {
    name = name.split('.').second.split('.').first;
  } else if (type->isFloatTy() && !name.consume_back("f")) {
    return {};
  }
  const bool is_known = call->arg_size() == 1 ? is_contained(of_one, name)
                                              : call->arg_size() == 2 && is_contained(of_two, name);
  return is_known ? name : "";
}

Value* widen_math(lane_builder& b, Instruction& instruction) {
  const StringRef name = vector_math_name(instruction);
  Type* const scalar = instruction.getType();
  if (name.empty() || b.register_bits() < 256) return nullptr;
  const auto element_bits = static_cast<unsigned>(scalar->getPrimitiveSizeInBits().getFixedValue());
  const unsigned width = std::min(b.register_bits(), std::max(256U, b.lanes * element_bits)) / element_bits;
  if (width > b.lanes) return nullptr;

  // What is in an inactive lane could send the call down its slow path.
  const auto everywhere = [&](double number) { return b.splat(ConstantFP::get(scalar, number)); };
  Value* const harmless = everywhere(name == "acosh" ? 1.5 : 0.5);
  SmallVector<Value*> arguments;
  for (Value* const each : cast<CallInst>(instruction).args()) {
    arguments.push_back(b.CreateFreeze(
        b.has_all_lanes() ? b.vector(each)
                          : b.CreateSelect(b.mask_as_vector(b.mask), b.vector(each), harmless)));
  }
  // So would the tail of a Gaussian, where the result is zero.
  Value* const vanishes =
      name == "exp" ? b.CreateFCmpOLT(arguments.front(), everywhere(scalar->isFloatTy() ? -104 : -746))
                    : nullptr;
  if (vanishes != nullptr) arguments.front() = b.CreateSelect(vanishes, harmless, arguments.front());
  Type* const part = FixedVectorType::get(scalar, width);
  const std::string symbol =
      (Twine(width * element_bits == 512 ? "_ZGVeN" : "_ZGVdN") + Twine(width) +
       std::string(arguments.size(), 'v') + "_" + name + (scalar->isFloatTy() ? "f" : ""))
          .str();
  const FunctionCallee function = b.GetInsertBlock()->getModule()->getOrInsertFunction(
      symbol, FunctionType::get(part, SmallVector<Type*>(arguments.size(), part), false));

  SmallVector<Value*> results;
  for (unsigned first = 0; first < b.lanes; first += width) {
    SmallVector<Value*> parts;
    for (Value* const each : arguments)
      parts.push_back(b.CreateShuffleVector(each, createSequentialMask(first, width, 0)));
    CallInst* const call = b.CreateCall(function, parts);
    call->setDoesNotAccessMemory();
    call->setDoesNotThrow();
    call->addFnAttr(Attribute::WillReturn);
    results.push_back(call);
  }
  Value* const result = results.size() == 1 ? results.front() : concatenateVectors(b, results);
  return vanishes != nullptr ? b.CreateSelect(vanishes, everywhere(0), result) : result;
}

}  // namespace cohort::plugin::cpu
