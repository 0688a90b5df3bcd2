// The only functions that a GPU can call are those of its image. So a call through a pointer becomes a choice
// among the functions of that type whose address the image takes. Later passes then see every call, and a
// pointer to anything else, such as a function of the host's, is a fault with a message.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>

#include <set>

#include "passes.hpp"

namespace cohort::plugin {
namespace {

using llvm::CallBase;
using llvm::Function;
using llvm::Value;

/// Follows a value back through parameters and local variables, to learn whether it is one of a kernel's
/// captures.
class capture_tracer {
 public:
  explicit capture_tracer(const llvm::DataLayout& layout) : layout_(layout) {}

  /// The value that is meant is found by adding the last offset to `value` and loading, and so on to the
  /// first.
  bool is_captured(Value& value, llvm::SmallVector<std::int64_t> offsets) {
    constexpr std::size_t most_loads = 8;
    Value* start = &value;
    if (!offsets.empty()) {
      std::int64_t offset = 0;
      start = llvm::GetPointerBaseWithConstantOffset(start, offset, layout_);
      offsets.back() += offset;
    }
    if (offsets.size() > most_loads || !seen_.emplace(start, offsets.size()).second) return false;
    if (auto* const load = llvm::dyn_cast<llvm::LoadInst>(start)) {
      offsets.push_back(0);
      return is_captured(*load->getPointerOperand(), offsets);
    }
    if (auto* const parameter = llvm::dyn_cast<llvm::Argument>(start)) {
      if (parameter->getParent()->hasKernelCallingConv()) return offsets.size() == 1;
      return llvm::any_of(calls_of(*parameter->getParent()), [&](const CallBase* call) {
        return is_captured(*call->getArgOperand(parameter->getArgNo()), offsets);
      });
    }
    auto* const variable = llvm::dyn_cast<llvm::AllocaInst>(start);
    if (variable == nullptr || offsets.empty()) return false;
    const std::int64_t wanted = offsets.pop_back_val();
    return llvm::any_of(llvm::instructions(*variable->getFunction()), [&](llvm::Instruction& each) {
      auto* const store = llvm::dyn_cast<llvm::StoreInst>(&each);
      std::int64_t offset = 0;
      return store != nullptr && store->getValueOperand()->getType()->isPointerTy() &&
             llvm::GetPointerBaseWithConstantOffset(store->getPointerOperand(), offset, layout_) ==
                 variable &&
             offset == wanted && is_captured(*store->getValueOperand(), offsets);
    });
  }

 private:
  const llvm::DataLayout& layout_;
  std::set<std::pair<const Value*, std::size_t>> seen_;
};

bool takes_address(const llvm::Use& use) {
  const auto* const call = llvm::dyn_cast<CallBase>(use.getUser());
  if (call == nullptr) return !llvm::isa<llvm::BlockAddress, llvm::GlobalAlias>(use.getUser());
  // Cohort hands some functions to markers, for other passes to find.
  const llvm::StringRef callee = call->getCalledOperand()->getName();
  return !call->isCallee(&use) && !callee.starts_with("__cohort_") &&
         !callee.starts_with(tangle_query_prefix);
}

/// Stands for the function's address. It is even, like the address of a member function that is not virtual,
/// and no address of the host's. Another file's function of the same name may be a different one.
llvm::Constant* token_for(const Function& function) {
  const std::uint64_t hash =
      llvm::xxh3_64bits(function.getName().str() + function.getParent()->getSourceFileName());
  return llvm::ConstantExpr::getIntToPtr(llvm::ConstantInt::get(llvm::Type::getInt64Ty(function.getContext()),
                                                                hash << 4 | std::uint64_t{1} << 63),
                                         function.getType());
}

}  // namespace

bool is_pointed_to(const Function& function) { return llvm::any_of(function.uses(), takes_address); }

bool is_virtual(const CallBase& call) {
  // clang loads the table from the object, the function from the table, and then passes that same object.
  const auto* const function = llvm::dyn_cast<llvm::LoadInst>(call.getCalledOperand());
  if (function == nullptr) return false;
  const auto* const table =
      llvm::dyn_cast<llvm::LoadInst>(function->getPointerOperand()->stripInBoundsConstantOffsets());
  return table != nullptr && !llvm::isa<llvm::AllocaInst>(table->getPointerOperand()->stripPointerCasts()) &&
         llvm::is_contained(call.args(), table->getPointerOperand());
}

bool calls_captured_pointer(const CallBase& call) {
  return capture_tracer(call.getDataLayout()).is_captured(*call.getCalledOperand(), {});
}

void try_direct_call(CallBase& call, Function& candidate) {
  llvm::promoteCallWithIfThenElse(call, &candidate).setCallingConv(candidate.getCallingConv());
}

void resolve_indirect_calls(llvm::Module& module) {
  llvm::SmallVector<Function*> candidates;
  llvm::SmallVector<CallBase*> calls;
  for (Function& function : module) {
    if (is_pointed_to(function)) candidates.push_back(&function);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* const call = llvm::dyn_cast<CallBase>(&instruction);
      // reject_unsupported reports those that are left.
      if (call != nullptr && call->isIndirectCall() && !is_virtual(*call) && !calls_captured_pointer(*call))
        calls.push_back(call);
    }
  }
  // Images that are linked together may hand each other the real addresses of their functions.
  const bool is_linked = llvm::any_of(module, is_external);
  for (CallBase* const call : calls) {
    bool has_candidate = false;
    for (Function* const candidate : candidates) {
      if (candidate->getFunctionType() != call->getFunctionType()) continue;
      try_direct_call(*call, *candidate);
      has_candidate = true;
    }
    if (has_candidate && !is_linked)
      fail_at(*call,
              "a pointer that was called is not to a function whose address a kernel of this file takes");
  }
  if (is_linked) return;
  for (Function* const candidate : candidates) {
    candidate->replaceUsesWithIf(token_for(*candidate), takes_address);
  }
  drop_unreached(module);
}

}  // namespace cohort::plugin
