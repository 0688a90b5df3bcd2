#include "cpu/markers.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cassert>

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

void describe(Function& function, marker kind) {
  function.setDoesNotThrow();
  function.setWillReturn();
  if (kind == marker::save || kind == marker::restore) {
    function.setMemoryEffects(
        MemoryEffects::inaccessibleMemOnly(kind == marker::save ? ModRefInfo::ModRef : ModRefInfo::Ref));
  } else if (has_members(kind) || kind == marker::active_lanes || kind == marker::stop ||
             kind == marker::leave) {
    function.setConvergent();
    function.addFnAttr(Attribute::NoMerge);
    // Each copy of a stop would be one more region.
    if (kind == marker::stop) function.addFnAttr(Attribute::NoDuplicate);
  } else if (kind != marker::begin_work_item) {
    function.setDoesNotAccessMemory();
    function.setSpeculatable();
  }
  // A shuffle moves padding too.
  for (Argument& each : function.args()) each.removeAttr(Attribute::NoUndef);
  for (User* const user : function.users()) {
    for (unsigned i = 0; i < function.arg_size(); ++i)
      cast<CallBase>(user)->removeParamAttr(i, Attribute::NoUndef);
  }
}

}  // namespace

marker marker_of(const Value* value) {
  const auto* const call = dyn_cast<Instruction>(value);
  return call != nullptr ? marker_kind_of(*call) : marker::none;
}

std::vector<CallInst*> calls_of(marker kind, Function& in) {
  std::vector<CallInst*> calls;
  for (Instruction& each : instructions(in)) {
    if (isa<CallInst>(each) && marker_of(&each) == kind) calls.push_back(cast<CallInst>(&each));
  }
  return calls;
}

void answer(marker question, std::uint64_t value, Function& in) {
  for (CallInst* const call : calls_of(question, in)) {
    if (!call->getType()->isVoidTy()) call->replaceAllUsesWith(ConstantInt::get(call->getType(), value));
    call->eraseFromParent();
  }
}

void look_through(marker kind, Function& in) {
  assert((kind == marker::constant || kind == marker::from_any_call) && "it returns its argument");
  for (CallInst* const call : calls_of(kind, in)) {
    call->replaceAllUsesWith(call->getArgOperand(0));
    call->eraseFromParent();
  }
}

unsigned constant_operand(const CallInst& call, unsigned index) {
  return static_cast<unsigned>(cast<ConstantInt>(call.getArgOperand(index))->getZExtValue());
}

CallInst* call_marker(IRBuilderBase& builder, marker kind, Type* result, ArrayRef<Value*> arguments) {
  Module& module = *builder.GetInsertBlock()->getModule();
  const auto parameters = to_vector(map_range(arguments, [](Value* each) { return each->getType(); }));
  FunctionType* const type = FunctionType::get(result, parameters, false);
  std::string name = ("cohort." + name_of(kind) + ".").str();
  raw_string_ostream(name) << *type;
  Function* function = module.getFunction(name);
  if (function == nullptr) {
    function = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
    set_marker_kind(*function, kind);
    describe(*function, kind);
  }
  return builder.CreateCall(function, arguments);
}

bool has_markers(const Module& module) {
  return any_of(module, [](const Function& each) { return marker_of(each) == marker::is_vector_code; });
}

void describe_markers(Module& module) {
  for (Function& function : module) {
    if (function.isDeclaration() && marker_of(function) != marker::none)
      describe(function, marker_of(function));
  }
}

void remove_markers(Module& module) {
  SmallPtrSet<Function*, 32> askers;
  for (Function& function : make_early_inc_range(module)) {
    if (!function.isDeclaration() || marker_of(function) == marker::none) continue;
    // The other markers are called only where the answer would have been yes.
    for (User* const user : make_early_inc_range(function.users())) {
      auto* const call = cast<CallInst>(user);
      if (marker_of(function) == marker::is_vector_code) askers.insert(call->getFunction());
      if (!call->getType()->isVoidTy()) call->replaceAllUsesWith(Constant::getNullValue(call->getType()));
      call->eraseFromParent();
    }
    function.eraseFromParent();
  }
  for (Function* const function : askers) removeUnreachableBlocks(*function);
}

}  // namespace cohort::plugin::cpu
