#include "cpu/markers.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

/// As mangled within this namespace, in the enumeration's order.
constexpr StringLiteral prefix = "_ZN6cohort6target6marker";
constexpr StringLiteral names[] = {
    "4none",          "14is_vector_code",  "10lane_count",   "12is_sub_group", "12stays_in_row",
    "10is_regular",   "15begin_work_item", "10first_item",   "4lane",          "8constant",
    "12active_lanes", "13from_any_call",   "12lane_barrier", "6ballot",        "7shuffle",
    "4fold",          "10meet_lanes",      "4stop",          "7in_turn",       "5frame",
    "4save",          "7restore",          "5leave"};
static_assert(std::size(names) == static_cast<std::size_t>(marker::leave) + 1);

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

marker marker_of(const Function& function) {
  StringRef name = function.getName();
  if (!name.consume_front(prefix)) return marker::none;
  const auto* const found = find_if(names, [&](StringRef each) { return name.starts_with(each); });
  return found == std::end(names) ? marker::none : static_cast<marker>(found - std::begin(names));
}

marker marker_of(const Value* value) {
  const auto* const call = dyn_cast<CallBase>(value);
  const Function* const callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr ? marker_of(*callee) : marker::none;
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
  std::string name = (prefix + names[static_cast<std::size_t>(kind)]).str();
  raw_string_ostream(name) << *type;
  Function* function = module.getFunction(name);
  if (function == nullptr) {
    function = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
    describe(*function, kind);
  }
  return builder.CreateCall(function, arguments);
}

bool has_markers(const Module& module) {
  return module.getFunction(
             (prefix + names[static_cast<std::size_t>(marker::is_vector_code)] + "Ev").str()) != nullptr;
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
