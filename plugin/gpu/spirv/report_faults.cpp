// A failed assertion, a throw or a trap. Its text stays in the image, and the work-item stores only a key.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/Local.h>

#include "common/calls.hpp"
#include "common/origin.hpp"
#include "gpu/refusals.hpp"
#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;
using target::spirv::fault_channel;
using target::spirv::fault_report;

constexpr StringLiteral assert_of_glibc = "__assert_fail";
constexpr StringLiteral assert_of_libstdcxx = "_ZSt21__glibcxx_assert_fail";

std::string text_of(const CallInst& call, unsigned argument) {
  StringRef text;
  return getConstantStringInfo(call.getArgOperand(argument), text) ? text.str() : "";
}

std::string message_of(const CallInst& call) {
  const StringRef name = call.getCalledFunction()->getName();
  std::string what = "it called abort, std::terminate or __builtin_trap";
  if (name == fail_symbol) what = text_of(call, 0);
  if (name.starts_with(assert_of_libstdcxx)) what = "Assertion `" + text_of(call, 3) + "' failed";
  // Cohort's own refusals name no file.
  if (name == assert_of_glibc)
    what = isa<ConstantPointerNull>(call.getArgOperand(1)) ? text_of(call, 0)
                                                           : "Assertion `" + text_of(call, 0) + "' failed";
  const DILocation* const line = users_line(call.getDebugLoc().get());
  return line != nullptr ? file_and_line(*line) + ": " + what : what;
}

void report(CallInst& fault) {
  Function& unit = *fault.getFunction();
  const std::string message = message_of(fault);
  const std::uint64_t key = xxh3_64bits(message) | std::uint64_t{1} << 63;
  add_fact(unit, fact::message, std::string(reinterpret_cast<const char*>(&key), sizeof key) + message);

  BasicBlock* const block = fault.getParent();
  changeToUnreachable(&fault);
  block->getTerminator()->eraseFromParent();
  IRBuilder<> builder(block);
  Value* const report = builder.CreateIntToPtr(read_fault_channel(builder, offsetof(fault_channel, report)),
                                               builder.getPtrTy());
  const auto store = [&](Value* word, std::size_t offset) {
    builder.CreateStore(word, builder.CreateInBoundsPtrAdd(report, builder.getInt64(offset)));
  };
  store(read_fault_channel(builder, offsetof(fault_channel, kernel)), offsetof(fault_report, kernel));
  store(builder.getInt64(key), offsetof(fault_report, message));
  unit.getReturnType()->isVoidTy() ? builder.CreateRetVoid()
                                   : builder.CreateRet(Constant::getNullValue(unit.getReturnType()));
  unit.removeFnAttr(Attribute::NoReturn);
  unit.setMemoryEffects(MemoryEffects::unknown());
}

}  // namespace

Value* read_fault_channel(IRBuilderBase& builder, std::size_t offset) {
  Function& unit = *builder.GetInsertBlock()->getParent();
  Argument* const channel =
      unit.getArg(unit.hasKernelCallingConv() ? 0 : static_cast<unsigned>(unit.arg_size() - 1));
  for (const Attribute::AttrKind kind : {Attribute::ReadNone, Attribute::WriteOnly})
    channel->removeAttr(kind);
  return builder.CreateAlignedLoad(builder.getInt64Ty(),
                                   builder.CreateInBoundsPtrAdd(channel, builder.getInt64(offset)), Align(8));
}

bool is_fault(const Function& declaration) {
  const StringRef name = declaration.getName();
  return is_contained<StringRef>(
             {fail_symbol, assert_of_glibc, "abort", "_ZSt9terminatev", "llvm.trap", "llvm.debugtrap"},
             name) ||
         name.starts_with(assert_of_libstdcxx);
}

void report_faults(Module& module) {
  for (Function* const unit : entries_of(module)) {
    for (BasicBlock& block : *unit) {
      const auto found = find_if(block, [](const Instruction& each) {
        const Function* const callee = callee_of(each);
        return callee != nullptr && is_fault(*callee);
      });
      if (found != block.end()) report(cast<CallInst>(*found));
    }
  }
}

}  // namespace cohort::plugin::gpu::spirv
