// The only functions that a GPU can call are those of its image. So a call through a pointer becomes a choice
// among the functions of that type whose address the image takes. Later passes then see every call, and a
// pointer to anything else, such as a function of the host's, is a fault with a message.
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>

#include "common/calls.hpp"
#include "gpu/faults.hpp"
#include "gpu/indirect_calls.hpp"
#include "gpu/linking.hpp"
#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {
namespace {

using llvm::CallBase;
using llvm::Function;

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

void resolve_indirect_calls(llvm::Module& module, const target_info& gpu) {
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
  const bool is_linked = gpu.links_pointers && llvm::any_of(module, is_external);
  for (CallBase* const call : calls) {
    bool has_candidate = false;
    for (Function* const candidate : candidates) {
      if (candidate->getFunctionType() != call->getFunctionType()) continue;
      try_direct_call(*call, *candidate);
      has_candidate = true;
    }
    if (has_candidate && !is_linked)
      fail_at(*call,
              "a pointer that was called is not to a function whose address a kernel of this file takes",
              gpu);
  }
  if (is_linked) return;
  for (Function* const candidate : candidates) {
    candidate->replaceUsesWithIf(token_for(*candidate), takes_address);
  }
  drop_unreached(module);
}

}  // namespace cohort::plugin::gpu
