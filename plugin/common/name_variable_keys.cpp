// The host and a device know a variable by different addresses, but by one symbol.
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>

#include "common/calls.hpp"
#include "common/passes.hpp"
#include "common/roles.hpp"

namespace cohort::plugin {

void name_variable_keys(llvm::Module& module) {
  llvm::Function* const query = function_with(role::variable_key, module);
  if (query == nullptr) return;
  for (llvm::CallInst* const call : calls_of(*query)) {
    const auto* const variable =
        llvm::dyn_cast<llvm::GlobalValue>(call->getArgOperand(0)->stripPointerCasts());
    if (variable == nullptr) {
      module.getContext().emitError(
          call,
          "a specialization_id must be a variable of its own: declare it constexpr, in a namespace or class");
      continue;
    }
    // Some options give private symbols a suffix.
    std::string name = variable->getName().split('.').first.str();
    if (variable->hasLocalLinkage()) name += module.getSourceFileName();
    call->replaceAllUsesWith(llvm::ConstantInt::get(call->getType(), llvm::xxh3_64bits(name) | 1));
    call->eraseFromParent();
  }
}

}  // namespace cohort::plugin
