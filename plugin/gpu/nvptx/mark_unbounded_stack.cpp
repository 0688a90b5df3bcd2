// The driver gives a kernel the stack that ptxas has added up. Where there is no such sum, the runtime has to
// raise the limit.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "common/calls.hpp"
#include "gpu/nvptx/passes.hpp"
#include "gpu/passes.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

/// Recursion through several files must pass an image that both exports a function and calls another file's.
bool may_recurse_across_files(const llvm::Module& module) {
  const auto is_export = [](const llvm::Function& each) {
    return is_external(each) && !each.isDeclaration();
  };
  const auto is_import = [](const llvm::Function& each) {
    return is_external(each) && each.isDeclaration() && !each.use_empty();
  };
  return llvm::any_of(module, is_export) && llvm::any_of(module, is_import);
}

bool takes_unknown_stack(const llvm::Instruction& instruction) {
  const auto* const variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
  return variable != nullptr && !variable->isStaticAlloca();
}

}  // namespace

void mark_unbounded_stack(llvm::Module& module) {
  const auto is_unbounded = [](const llvm::Function& function) {
    return llvm::any_of(llvm::instructions(function), takes_unknown_stack);
  };
  if (llvm::any_of(module, is_unbounded) || !recursive_functions(module).empty() ||
      may_recurse_across_files(module))
    module.getOrInsertNamedMetadata(unbounded_stack_mark);
}

}  // namespace cohort::plugin::gpu::nvptx
