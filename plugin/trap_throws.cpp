// A GPU has no exceptions. Most throws in a kernel are never reached, as in array::at, so each becomes a
// fault with a message.
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/Local.h>

#include "passes.hpp"
#include "source_place.hpp"

namespace cohort::plugin {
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

void fail_at(llvm::Instruction& place, const std::string& message) {
  llvm::IRBuilder<> builder(&place);
  const auto text = [&](StringRef letters) {
    return builder.CreateAddrSpaceCast(
        builder.CreateGlobalString(letters, "failure", llvm::NVPTXAS::ADDRESS_SPACE_GLOBAL),
        builder.getPtrTy());
  };
  const llvm::DILocation* const line = place.getDebugLoc().get();
  fail_assertion(builder, {text(message), text(line != nullptr ? file_of(*line) : "?"),
                           builder.getInt32(line != nullptr ? line->getLine() : 0),
                           text(llvm::demangle(place.getFunction()->getName()))});
  // The back end ends a thread quietly at `unreachable`.
  builder.CreateIntrinsic(llvm::Intrinsic::trap, {});
  llvm::changeToUnreachable(&place);
}

llvm::Value* fail_assertion(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> as_for_glibc) {
  llvm::SmallVector<llvm::Value*> arguments(as_for_glibc);
  arguments.push_back(builder.getInt64(1));  // The size of a character.
  llvm::Type* const pointer = builder.getPtrTy();
  return builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(
                                "__assertfail", builder.getVoidTy(), pointer, pointer, builder.getInt32Ty(),
                                pointer, builder.getInt64Ty()),
                            arguments);
}

void trap_throws(llvm::Module& module) {
  // One throw may remove another, which its operand holds.
  llvm::SmallVector<llvm::WeakVH> starts;
  for (llvm::Function& function : module) {
    if (starts_throw(function)) llvm::append_range(starts, calls_of(function));
  }
  for (llvm::Value* const each : starts) {
    if (each == nullptr) continue;
    auto& start = *llvm::cast<CallInst>(each);
    llvm::Function& thrower = *start.getFunction();
    fail_at(start, "an exception was thrown" + thrower_of(start) + ", and a GPU cannot handle one");
    llvm::removeUnreachableBlocks(thrower);
  }
  drop_unreached(module);
}

}  // namespace cohort::plugin
