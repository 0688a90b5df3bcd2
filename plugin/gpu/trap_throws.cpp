// A GPU has no exceptions. Most throws in a kernel are never reached, as in array::at, so each becomes a
// fault with a message.
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include "common/calls.hpp"
#include "gpu/faults.hpp"
#include "gpu/linking.hpp"
#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {
namespace {

using llvm::CallInst;
using llvm::StringRef;

/// Whether a call of it throws, or begins a throw expression. The rest of that only builds the exception.
bool starts_throw(const llvm::Function& function) {
  const StringRef name = function.getName();
  if (!function.isDeclaration()) return false;
  return llvm::is_contained<StringRef>({"__cxa_allocate_exception", "__cxa_rethrow", "__cxa_bad_cast",
                                        "__cxa_bad_typeid", "__cxa_throw_bad_array_new_length"},
                                       name) ||
         (name.starts_with("_ZSt") && name.drop_front(4).ltrim("0123456789").starts_with("__throw_"));
}

/// The standard library's functions are named after what they throw.
std::string thrower_of(const CallInst& start) {
  const StringRef name = start.getCalledOperand()->getName();
  return name.starts_with("_Z") ? " by " + StringRef(llvm::demangle(name)).split('(').first.str() : "";
}

}  // namespace

void trap_throws(llvm::Module& module, const target_info& gpu) {
  // One throw may remove another, which its operand holds.
  llvm::SmallVector<llvm::WeakVH> starts;
  for (llvm::Function& function : module) {
    if (starts_throw(function)) llvm::append_range(starts, calls_of(function));
  }
  for (llvm::Value* const each : starts) {
    if (each == nullptr) continue;
    auto& start = *llvm::cast<CallInst>(each);
    llvm::Function& thrower = *start.getFunction();
    fail_at(start, "an exception was thrown" + thrower_of(start) + ", and a GPU cannot handle one", gpu);
    llvm::removeUnreachableBlocks(thrower);
  }
  drop_unreached(module);
}

}  // namespace cohort::plugin::gpu
