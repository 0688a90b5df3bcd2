// OpenCL's printf takes only literal texts, knows only the lengths hh, h and l, and needs no double.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include "common/calls.hpp"
#include "gpu/refusals.hpp"
#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

class printf_call {
 public:
  explicit printf_call(CallInst& call) : call_(call), b_(&call) {}

  /// What is wrong and what to do, to follow "it", or nothing.
  std::string replace() {
    static const Regex conversion(R"(%([-+ #0]*)(\*|[0-9]*)(\.\*|\.[0-9]*)?(hh|h|ll|[lzjt])?(.))");
    StringRef left;
    if (!getConstantStringInfo(call_.getArgOperand(0), left))
      return "gives printf a format that is not a literal. Write it in the call";
    for (SmallVector<StringRef> parts; conversion.match(left, &parts);
         left = left.substr(static_cast<std::size_t>(parts[0].end() - left.begin()))) {
      format_.append(left.begin(), parts[0].begin());
      if (parts[5] != "%" && !convert(parts))
        return "has " + parts[0].str() +
               " in a printf, which OpenCL cannot print from that argument. Use sycl::stream";
      if (parts[5] == "%") format_ += "%%";
    }
    arguments_.insert(arguments_.begin(), literal(format_ + left.str()));
    FunctionCallee function = call_.getModule()->getOrInsertFunction(
        COHORT_SPIRV_PREFIX "_Z18__spirv_ocl_printfPU3AS2Kcz",
        FunctionType::get(b_.getInt32Ty(), b_.getPtrTy(constant_space), true));
    cast<Function>(function.getCallee())->setCallingConv(CallingConv::SPIR_FUNC);
    CallInst* const made = b_.CreateCall(function, arguments_);
    made->setCallingConv(CallingConv::SPIR_FUNC);
    call_.replaceAllUsesWith(made);
    call_.eraseFromParent();
    return {};
  }

 private:
  Value* literal(StringRef text) { return b_.CreateGlobalString(text, "text", constant_space); }
  Value* next() { return next_ < call_.arg_size() ? call_.getArgOperand(next_++) : nullptr; }

  /// Null unless it is a literal, or a choice among some.
  Value* as_literal(Value* text) {
    if (StringRef letters; getConstantStringInfo(text, letters)) return literal(letters);
    auto* const choice = dyn_cast<SelectInst>(text);
    Value* const first = choice != nullptr ? as_literal(choice->getTrueValue()) : nullptr;
    Value* const second = first != nullptr ? as_literal(choice->getFalseValue()) : nullptr;
    return second != nullptr ? b_.CreateSelect(choice->getCondition(), first, second) : nullptr;
  }

  bool convert(ArrayRef<StringRef> parts) {
    format_ += '%' + parts[1].str();
    for (StringRef number : {parts[2], parts[3]}) {
      const bool is_argument = number.consume_back("*");
      const auto* const given = is_argument ? dyn_cast_or_null<ConstantInt>(next()) : nullptr;
      if (is_argument && given == nullptr) return false;
      format_ += number.str() + (is_argument ? std::to_string(given->getSExtValue()) : "");
    }
    const char letter = parts[5].front();
    Value* value = next();
    if (value == nullptr || !StringRef("diouxXcspfFeEgGaA").contains(letter)) return false;
    if (letter == 's') value = as_literal(value);
    if (value == nullptr) return false;
    if (auto* const widened = dyn_cast<FPExtInst>(value))
      value = b_.CreateFPExt(widened->getOperand(0), b_.getFloatTy());
    if (auto* const number = dyn_cast<ConstantFP>(value);
        number && ConstantFP::isValueValidForType(b_.getFloatTy(), number->getValue()))
      value = b_.CreateFPTrunc(number, b_.getFloatTy());
    if (value->getType()->isIntegerTy())
      format_ += value->getType()->isIntegerTy(64) ? "l" : parts[4].starts_with("h") ? parts[4] : "";
    format_ += letter;
    arguments_.push_back(value);
    return true;
  }

  CallInst& call_;
  IRBuilder<> b_;
  unsigned next_ = 1;
  std::string format_;
  SmallVector<Value*> arguments_;
};

}  // namespace

void lower_printf(Module& module) {
  const Function* const of_c = module.getFunction("printf");
  if (of_c == nullptr) return;
  for (Function* const unit : entries_of(module)) {
    for (Instruction* const each : to_vector(make_pointer_range(instructions(*unit)))) {
      const std::string problem =
          callee_of(*each) == of_c ? printf_call(cast<CallInst>(*each)).replace() : "";
      if (problem.empty()) continue;
      refuse_at_launch(*each, problem);
      break;
    }
  }
}

}  // namespace cohort::plugin::gpu::spirv
