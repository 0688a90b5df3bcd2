#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SourceMgr.h>

#include "common/calls.hpp"
#include "gpu/linking.hpp"
#include "gpu/nvptx/passes.hpp"
#include "gpu/nvptx/target.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

using llvm::CallInst;
using llvm::Function;
using llvm::IRBuilder;
using llvm::StringRef;
using llvm::Value;

llvm::cl::opt<std::string> libdevice_option("cohort-libdevice", llvm::cl::desc("Path of CUDA's libdevice"));

/// libdevice has many more functions than the C library, and a program may use their names for its own.
bool is_in_c_library(StringRef name) {
  static const llvm::Regex pattern(
      "^((a?(sin|cos|tan)h?|atan2|cbrt|ceil|copysign|erfc?|exp(2|10|m1)?|fabs|fdim|finite|floor|fma|fmax|"
      "fmin|fmod|"
      "frexp|hypot|ilogb|isinf|isnan|[jy][01n]|ldexp|[lt]gamma|l?l?(rint|round)|log(10|1p|2|b)?|modf|nan|"
      "nearbyint|"
      "nextafter|pow|remainder|remquo|scalbl?n|sincos|sqrt|trunc)f?|l?l?abs|ffs(ll)?)$");
  return pattern.match(name);
}

/// libdevice's name for a C function, where it is not "__nv_" and the same name.
StringRef libdevice_stem(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Case("labs", "llabs")
      .Case("lround", "llround")
      .Case("lroundf", "llroundf")
      .Case("lrint", "llrint")
      .Case("lrintf", "llrintf")
      .Case("scalbln", "scalbn")
      .Case("scalblnf", "scalbnf")
      .Default(name);
}

/// The back end has instructions for the other intrinsics. For these it has none, or only approximate ones.
bool needs_libdevice(llvm::Intrinsic::ID id) {
  using namespace llvm::Intrinsic;
  return llvm::is_contained(
      {acos, asin,  atan, atan2, cos,    cosh, exp,  exp10, exp2, ldexp, llrint, llround,
       log,  log10, log2, lrint, lround, pow,  powi, sin,   sinh, tan,   tanh},
      id);
}

bool is_native_exp2(const CallInst& call) {
  return call.getIntrinsicID() == llvm::Intrinsic::exp2 && call.getType()->isFloatTy() &&
         call.hasApproxFunc();
}

std::string c_name(StringRef stem, const llvm::Type& operand) {
  return (stem + (operand.isFloatTy() ? "f" : "")).str();
}

Value* saturate_to_int(IRBuilder<>& builder, Value* wide) {
  wide = builder.CreateBinaryIntrinsic(llvm::Intrinsic::smin, wide, builder.getInt64(INT32_MAX));
  wide =
      builder.CreateBinaryIntrinsic(llvm::Intrinsic::smax, wide, builder.getInt64(-std::uint64_t{INT32_MAX}));
  return builder.CreateTrunc(wide, builder.getInt32Ty());
}

class library_mapper {
 public:
  library_mapper(llvm::Module& module, const llvm::Module& libdevice)
      : module_(module), libdevice_(libdevice) {}

  /// Returns whether `instruction` has been replaced.
  bool replace(llvm::Instruction& instruction) {
    IRBuilder<> builder(&instruction);
    Value* replacement = nullptr;
    if (instruction.getOpcode() == llvm::Instruction::FRem) {
      replacement = call_for_reals(builder, "fmod", {instruction.getOperand(0), instruction.getOperand(1)},
                                   instruction.getType());
    } else if (auto* const call = llvm::dyn_cast<CallInst>(&instruction)) {
      const Function* const callee = call->getCalledFunction();
      if (callee == nullptr || !callee->isDeclaration() || is_external(*callee)) return false;
      replacement = callee->isIntrinsic() ? for_intrinsic(builder, *call) : for_function(builder, *call);
    }
    if (replacement == nullptr) return false;
    if (!instruction.getType()->isVoidTy()) instruction.replaceAllUsesWith(replacement);
    return true;
  }

 private:
  /// Null if libdevice has no such function of these arguments.
  Value* call_libdevice(IRBuilder<>& builder, StringRef name, llvm::ArrayRef<Value*> arguments) {
    const Function* const function = libdevice_.getFunction(("__nv_" + libdevice_stem(name)).str());
    if (function == nullptr || function->arg_size() != arguments.size()) return nullptr;
    for (const auto& [parameter, argument] : llvm::zip(function->args(), arguments)) {
      if (parameter.getType() != argument->getType()) return nullptr;
    }
    return builder.CreateCall(module_.getOrInsertFunction(function->getName(), function->getFunctionType()),
                              arguments);
  }

  /// libdevice has only scalars, and no real that is narrower than float.
  Value* call_for_reals(IRBuilder<>& builder, StringRef stem, llvm::ArrayRef<Value*> arguments,
                        llvm::Type* type) {
    if (const auto* const vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
      Value* results = llvm::PoisonValue::get(type);
      for (unsigned i = 0; i < vector->getNumElements(); ++i) {
        const auto element_of = [&](Value* each) {
          return each->getType()->isVectorTy() ? builder.CreateExtractElement(each, i) : each;
        };
        Value* const result = call_for_reals(builder, stem, llvm::map_to_vector(arguments, element_of),
                                             vector->getElementType());
        if (result == nullptr) return nullptr;
        results = builder.CreateInsertElement(results, result, i);
      }
      return results;
    }
    const auto widened = llvm::map_to_vector(arguments, [&](Value* each) {
      return each->getType()->is16bitFPTy() ? builder.CreateFPExt(each, builder.getFloatTy()) : each;
    });
    Value* const result = call_libdevice(builder, c_name(stem, *widened.front()->getType()), widened);
    if (result == nullptr) return nullptr;
    return type->is16bitFPTy() ? builder.CreateFPTrunc(result, type) : result;
  }

  /// For an intrinsic that returns a pair, of which the C function stores the second through a pointer.
  Value* call_with_second_result(IRBuilder<>& builder, CallInst& call, StringRef stem) {
    llvm::Type* const second_type = call.getType()->getStructElementType(1);
    Value* const second =
        IRBuilder<>(&*call.getFunction()->getEntryBlock().begin()).CreateAlloca(second_type);
    Value* const operand = call.getArgOperand(0);
    Value* const first = call_libdevice(builder, c_name(stem, *operand->getType()), {operand, second});
    if (first == nullptr) return nullptr;
    Value* const pair = builder.CreateInsertValue(llvm::PoisonValue::get(call.getType()), first, 0);
    return builder.CreateInsertValue(pair, builder.CreateLoad(second_type, second), 1);
  }

  Value* for_intrinsic(IRBuilder<>& builder, CallInst& call) {
    const llvm::Intrinsic::ID id = call.getIntrinsicID();
    const StringRef stem = llvm::Intrinsic::getBaseName(id).drop_front(StringRef("llvm.").size());
    if (id == llvm::Intrinsic::modf || id == llvm::Intrinsic::frexp)
      return call_with_second_result(builder, call, stem);
    if (id == llvm::Intrinsic::sincos) {
      Value* const angle = call.getArgOperand(0);
      Value* const sine = call_for_reals(builder, "sin", angle, angle->getType());
      if (sine == nullptr) return nullptr;
      Value* const pair = builder.CreateInsertValue(llvm::PoisonValue::get(call.getType()), sine, 0);
      return builder.CreateInsertValue(pair, call_for_reals(builder, "cos", angle, angle->getType()), 1);
    }
    if (!needs_libdevice(id) || is_native_exp2(call)) return nullptr;
    const llvm::SmallVector<Value*> arguments(call.args());
    return call_for_reals(builder, stem, arguments, call.getType());
  }

  Value* for_function(IRBuilder<>& builder, CallInst& call) {
    const StringRef name = call.getCalledFunction()->getName();
    llvm::SmallVector<Value*> arguments(call.args());
    if (name == "__assert_fail") return nvidia.fail_assertion(builder, arguments);
    if (name == "abort" || name == "_ZSt9terminatev" || name.starts_with("_ZSt21__glibcxx_assert_fail")) {
      return builder.CreateIntrinsic(llvm::Intrinsic::trap, {});
    }
    if (name.ends_with("f16") && is_in_c_library(name.drop_back(3)) && call.getType()->isHalfTy() &&
        !arguments.empty())
      return call_for_reals(builder, name.drop_back(3), arguments, call.getType());
    if (!is_in_c_library(name)) return nullptr;
    if (name == "sqrt" || name == "sqrtf")
      return builder.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, arguments[0]);
    if (name == "fma" || name == "fmaf")
      return builder.CreateIntrinsic(call.getType(), llvm::Intrinsic::fma, arguments);
    if (name == "scalbln" || name == "scalblnf") arguments[1] = saturate_to_int(builder, arguments[1]);
    Value* const result = call_libdevice(builder, name, arguments);
    return result != nullptr && result->getType() == call.getType() ? result : nullptr;
  }

  llvm::Module& module_;
  const llvm::Module& libdevice_;
};

bool flushes_subnormals(const Function& function) {
  return !function.isDeclaration() &&
         function.getDenormalMode(llvm::APFloat::IEEEsingle()) == llvm::DenormalMode::getPreserveSign();
}

/// libdevice asks whether division and square roots must be rounded correctly, and LLVM would say no.
void ask_for_precision(llvm::Module& module) {
  Function* const reflect = module.getFunction("__nvvm_reflect");
  if (reflect == nullptr) return;
  for (llvm::User* const user : llvm::make_early_inc_range(reflect->users())) {
    auto* const call = llvm::cast<CallInst>(user);
    StringRef question;
    if (!llvm::getConstantStringInfo(call->getArgOperand(0)->stripPointerCasts(), question)) continue;
    if (!question.starts_with("__CUDA_PREC_")) continue;
    call->replaceAllUsesWith(llvm::ConstantInt::get(call->getType(), 1));
    call->eraseFromParent();
  }
}

}  // namespace

void map_library_calls(llvm::Module& module) {
  const StringRef libdevice_path = libdevice_option;
  llvm::SMDiagnostic failure;
  std::unique_ptr<llvm::Module> libdevice =
      llvm::getLazyIRFileModule(libdevice_path, failure, module.getContext());
  if (!libdevice) {
    module.getContext().emitError("cannot read " + libdevice_path + ": " + failure.getMessage() +
                                  ". Set CUDA_HOME to a CUDA toolkit");
    return;
  }
  library_mapper mapper(module, *libdevice);
  for (Function& function : module) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
      if (mapper.replace(instruction)) instruction.eraseFromParent();
    }
  }

  link_what_is_called(module, std::move(libdevice));
  ask_for_precision(module);
  if (llvm::any_of(module, flushes_subnormals))
    module.setModuleFlag(llvm::Module::Override, "nvvm-reflect-ftz", 1U);
}

}  // namespace cohort::plugin::gpu::nvptx
