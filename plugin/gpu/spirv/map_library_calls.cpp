// OpenCL has nearly all of C's maths, under the same names.
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include <cmath>

#include "common/calls.hpp"
#include "gpu/fix_roundings.hpp"
#include "gpu/spirv/built_ins.hpp"
#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

/// With a letter for each parameter: a real, an int, or a pointer to one of those. Null if OpenCL lacks it.
const char* parameters_of(StringRef name) {
  static const Regex of_one(
      "^(a?(sin|cos|tan)h?|cbrt|ceil|erfc?|exp(2|10|m1)?|fabs|floor|ilogb|[lt]gamma|log(10|1p|2|b)?|rint|"
      "round|"
      "sqrt|trunc)$");
  static const Regex of_two("^(atan2|copysign|fdim|fmax|fmin|fmod|hypot|nextafter|pow|remainder)$");
  if (of_one.match(name)) return "r";
  if (of_two.match(name)) return "rr";
  return StringSwitch<const char*>(name)
      .Case("fma", "rrr")
      .Cases({"ldexp", "pown"}, "ri")
      .Cases({"frexp", "lgamma_r"}, "rI")
      .Case("modf", "rR")
      .Case("remquo", "rrI")
      .Default(nullptr);
}

class call_mapper {
 public:
  explicit call_mapper(Instruction& place) : b_(&place), result_(place.getType()) {}

  /// By C's name for the function of doubles. Null if there is none of these arguments.
  Value* call(StringRef name, ArrayRef<Value*> arguments) {
    Type* const real = arguments.empty() ? nullptr : arguments[0]->getType();
    if (real == nullptr || !real->isFloatingPointTy()) return nullptr;
    if (Value* const made = compose(name, arguments)) return made;
    const StringRef parameters = parameters_of(name);
    if (parameters.size() != arguments.size()) return nullptr;
    for (const auto [letter, argument] : zip(parameters, arguments)) {
      if (argument->getType() != (letter == 'r'   ? real
                                  : letter == 'i' ? b_.getInt32Ty()
                                                  : static_cast<Type*>(b_.getPtrTy())))
        return nullptr;
    }
    Type* const pointee = parameters.back() == 'R'   ? real
                          : parameters.back() == 'I' ? b_.getInt32Ty()
                                                     : nullptr;
    if (name != "ilogb") return call_built_in(b_, "__spirv_ocl_" + name, real, arguments, pointee);
    // The host's library has its own numbers for these.
    Value* const exponent = call_built_in(b_, "__spirv_ocl_ilogb", b_.getInt32Ty(), arguments);
    const auto number = [&](int value) { return ConstantInt::getSigned(b_.getInt32Ty(), value); };
    return b_.CreateSelect(b_.CreateFCmpUNO(arguments[0], arguments[0]), number(FP_ILOGBNAN),
                           b_.CreateSelect(b_.CreateFCmpOEQ(arguments[0], ConstantFP::get(real, 0)),
                                           number(FP_ILOGB0), exponent));
  }

  /// For an intrinsic that returns a pair, of which the C function stores the second through a pointer.
  Value* call_for_pair(StringRef name, Value* operand) {
    Type* const type = result_->getStructElementType(1);
    Value* first = nullptr;
    Value* second = nullptr;
    if (name == "sincos") {
      first = call("sin", operand);
      second = call("cos", operand);
    } else {
      Value* const variable =
          IRBuilder<>(&*b_.GetInsertBlock()->getParent()->getEntryBlock().begin()).CreateAlloca(type);
      first = call(name, {operand, variable});
      second = b_.CreateLoad(type, variable);
    }
    return b_.CreateInsertValue(b_.CreateInsertValue(PoisonValue::get(result_), first, 0), second, 1);
  }

  /// Those that have no real operand.
  Value* call_for_others(StringRef name, ArrayRef<Value*> arguments) {
    if (arguments.size() != 1) return nullptr;
    Value* const x = arguments[0];
    if ((name == "nan" || name == "nanf") && result_->isFloatingPointTy())
      return ConstantFP::getQNaN(result_);
    if (!x->getType()->isIntegerTy() || !result_->isIntegerTy()) return nullptr;
    if (is_contained({"abs", "labs", "llabs"}, name))
      return b_.CreateBinaryIntrinsic(Intrinsic::abs, x, b_.getFalse());
    if (!is_contained({"ffs", "ffsl", "ffsll"}, name)) return nullptr;
    Value* const zeros = b_.CreateTrunc(b_.CreateBinaryIntrinsic(Intrinsic::cttz, x, b_.getTrue()), result_);
    return b_.CreateSelect(b_.CreateIsNull(x), b_.getInt32(0), b_.CreateAdd(zeros, b_.getInt32(1)));
  }

 private:
  Value* compose(StringRef name, ArrayRef<Value*> arguments) {
    Value* const x = arguments[0];
    if (arguments.size() == 1 && result_->isIntegerTy()) {
      if (is_contained({"lrint", "llrint", "lround", "llround"}, name))
        return b_.CreateFPToSI(call(name.ltrim('l'), x), result_);
      const FPClassTest test = StringSwitch<FPClassTest>(name)
                                   .Case("isnan", fcNan)
                                   .Case("isinf", fcInf)
                                   .Case("finite", fcFinite)
                                   .Default(fcNone);
      if (test != fcNone) return b_.CreateZExt(b_.createIsFPClass(x, test), result_);
    }
    // sycl::pown comes here as pow.
    if (const auto* const power = name == "pow" ? dyn_cast<ConstantFP>(arguments.back()) : nullptr) {
      APSInt whole(32, false);
      bool is_exact = false;
      power->getValue().convertToInteger(whole, APFloat::rmTowardZero, &is_exact);
      if (is_exact) return call("pown", {x, b_.getInt(whole)});
    }
    if (name == "sincos" && arguments.size() == 3) {
      b_.CreateStore(call("sin", x), arguments[1]);
      return b_.CreateStore(call("cos", x), arguments[2]);
    }
    if (name == "scalbln" && arguments.size() == 2 && arguments[1]->getType()->isIntegerTy(64)) {
      constexpr std::uint64_t beyond_any_exponent = 1 << 20;
      Value* const low =
          b_.CreateBinaryIntrinsic(Intrinsic::smin, arguments[1], b_.getInt64(beyond_any_exponent));
      Value* const near = b_.CreateBinaryIntrinsic(Intrinsic::smax, low, b_.getInt64(-beyond_any_exponent));
      return call("ldexp", {x, b_.CreateTrunc(near, b_.getInt32Ty())});
    }
    const StringRef same = StringSwitch<StringRef>(name)
                               .Cases({"nearbyint", "roundeven"}, "rint")
                               .Case("scalbn", "ldexp")
                               .Case("powi", "pown")
                               .Case("fmuladd", "fma")
                               .Cases({"minnum", "minimumnum"}, "fmin")
                               .Cases({"maxnum", "maximumnum"}, "fmax")
                               .Default("");
    return same.empty() ? nullptr : call(same, arguments);
  }

  IRBuilder<> b_;
  Type* result_;
};

/// sinf and sinf16 are sin, but erf is itself.
StringRef name_for_doubles(StringRef name, const CallInst& call) {
  const Type* const real = call.arg_empty() ? call.getType() : call.getArgOperand(0)->getType();
  if (name == "lgammaf_r") return "lgamma_r";
  if (real->isHalfTy()) return name.consume_back("f16") ? name : "";
  if (real->isFloatTy()) return name.consume_back("f") ? name : "";
  return real->isDoubleTy() ? name : "";
}

Value* for_library_call(CallInst& call) {
  const Function* const callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || callee->isIntrinsic() || is_external(*callee))
    return nullptr;
  call_mapper mapper(call);
  const SmallVector<Value*> arguments(call.args());
  Value* const made = mapper.call(name_for_doubles(callee->getName(), call), arguments);
  return made != nullptr ? made : mapper.call_for_others(callee->getName(), arguments);
}

Value* for_intrinsic(Instruction& instruction) {
  call_mapper mapper(instruction);
  if (instruction.getOpcode() == Instruction::FRem)
    return mapper.call("fmod", {instruction.getOperand(0), instruction.getOperand(1)});
  const auto* const call = dyn_cast<IntrinsicInst>(&instruction);
  if (call == nullptr) return nullptr;
  const StringRef name = Intrinsic::getBaseName(call->getIntrinsicID()).drop_front(StringRef("llvm.").size());
  if (is_contained({"frexp", "modf", "sincos"}, name))
    return mapper.call_for_pair(name, call->getArgOperand(0));
  return mapper.call(name, SmallVector<Value*>(call->args()));
}

void replace_each(Function& function, function_ref<Value*(Instruction&)> replacement_of) {
  for (Instruction* const each : to_vector(make_pointer_range(instructions(function)))) {
    Value* const made = replacement_of(*each);
    if (made == nullptr || made->getType() != each->getType()) continue;
    each->replaceAllUsesWith(made);
    each->eraseFromParent();
  }
}

}  // namespace

void map_library_calls(Module& module) {
  for (Function& function : module) {
    replace_each(function, [](Instruction& each) {
      return isa<CallInst>(each) ? for_library_call(cast<CallInst>(each)) : nullptr;
    });
  }
}

void map_intrinsics(Module& module) {
  map_library_calls(module);  // The optimiser makes some.
  for (Function& function : module) {
    if (function.getFnAttribute("no-nans-fp-math").getValueAsBool() &&
        function.getFnAttribute("no-infs-fp-math").getValueAsBool() &&
        function.getFnAttribute("no-signed-zeros-fp-math").getValueAsBool())
      add_fact(function, fact::has_fast_math);
    fix_roundings(function);  // The driver is told to fuse nothing.
    replace_each(function, for_intrinsic);
  }
}

}  // namespace cohort::plugin::gpu::spirv
