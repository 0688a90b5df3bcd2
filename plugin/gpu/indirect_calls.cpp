#include "gpu/indirect_calls.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <set>

#include "common/calls.hpp"

namespace cohort::plugin::gpu {
namespace {

using llvm::CallBase;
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

}  // namespace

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

}  // namespace cohort::plugin::gpu
