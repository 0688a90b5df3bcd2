// Only a kernel can read its own parameters, but any function may ask for the launch's offset or for the
// root barrier. So each function on a path to such a question gets one more parameter.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <cassert>

#include "common/calls.hpp"
#include "common/roles.hpp"
#include "gpu/faults.hpp"
#include "gpu/passes.hpp"
#include "gpu/refusals.hpp"

namespace cohort::plugin::gpu {
namespace {

using llvm::CallInst;
using llvm::Function;

/// Moves the body to a function with a last parameter for the launch_info.
Function* widen(Function& narrow) {
  llvm::SmallVector<llvm::Type*> parameters(narrow.getFunctionType()->params());
  parameters.push_back(llvm::PointerType::get(narrow.getContext(), 0));
  Function* const wide = Function::Create(llvm::FunctionType::get(narrow.getReturnType(), parameters, false),
                                          narrow.getLinkage(), "", narrow.getParent());
  wide->copyAttributesFrom(&narrow);
  // A real call would need a copy of the launch_info in each thread's slow memory.
  if (!wide->hasFnAttribute(llvm::Attribute::NoInline)) wide->addFnAttr(llvm::Attribute::AlwaysInline);
  wide->copyMetadata(&narrow, 0);
  wide->takeName(&narrow);
  wide->splice(wide->begin(), &narrow);
  for (auto [before, after] : llvm::zip(narrow.args(), wide->args())) before.replaceAllUsesWith(&after);
  return wide;
}

llvm::Value* launch_info_in(Function& function) {
  assert(!function.arg_empty() && "it is a kernel, or has been widened");
  return function.getArg(function.hasKernelCallingConv() ? 0
                                                         : static_cast<unsigned>(function.arg_size() - 1));
}

void redirect(CallInst& call, Function& wide) {
  llvm::SmallVector<llvm::Value*> arguments(call.args());
  arguments.push_back(launch_info_in(*call.getFunction()));
  CallInst* const replacement = CallInst::Create(&wide, arguments, "", call.getIterator());
  replacement->setAttributes(call.getAttributes());
  replacement->copyMetadata(call);
  call.replaceAllUsesWith(replacement);
  call.eraseFromParent();
}

/// What is left of the function once its calls have moved. Its address can still be compared, which is how
/// its own file calls it through a pointer.
void retire(Function& narrow, const Function& wide, const target_info& gpu) {
  if (narrow.use_empty()) return narrow.eraseFromParent();
  narrow.deleteBody();
  narrow.removeFnAttr(external_attribute);
  narrow.setLinkage(Function::InternalLinkage);
  narrow.setName(wide.getName() + ".address");
  fail_at(*llvm::IRBuilder<>(llvm::BasicBlock::Create(narrow.getContext(), "", &narrow)).CreateUnreachable(),
          "a function that is SYCL_EXTERNAL, or asks for its work-item or root group, was called through a "
          "pointer from another file",
          gpu);
}

}  // namespace

void pass_launch_info(llvm::Module& module, const target_info& gpu) {
  Function* const query = function_with(role::launch_info, module);
  llvm::SetVector<Function*> askers;
  if (query != nullptr) askers.insert(query);
  // One file cannot know whether another's function asks, so every SYCL_EXTERNAL one counts.
  for (Function& function : module) {
    if (is_external(function) && !(function.isDeclaration() && function.use_empty()))
      askers.insert(&function);
  }
  for (std::size_t i = 0; i < askers.size(); ++i) {
    for (CallInst* const call : calls_of(*askers[i])) {
      if (!call->getFunction()->hasKernelCallingConv()) askers.insert(call->getFunction());
    }
  }
  askers.remove(query);
  for (const Function* const asker : askers) {
    if (!asker->isVarArg()) continue;
    module.getContext().diagnose(
        llvm::DiagnosticInfoUnsupported(*asker,
                                        "on a GPU, a function that is SYCL_EXTERNAL, or asks for its "
                                        "work-item or root group, cannot be variadic. "
                                        "Make it a template, or pass it the nd_item",
                                        asker->getSubprogram()));
    return discard_code(module);
  }

  llvm::SmallVector<Function*> widened;
  for (Function* const asker : askers) widened.push_back(widen(*asker));
  for (auto [narrow, wide] : llvm::zip(askers, widened)) {
    for (CallInst* const call : calls_of(*narrow)) redirect(*call, *wide);
    retire(*narrow, *wide, gpu);
  }
  if (llvm::any_of(widened, [](const Function* wide) { return wide->isDeclaration(); })) {
    for (Function& kernel : module) {
      if (kernel.hasKernelCallingConv()) gpu.share_launch_info(kernel);
    }
  }
  if (query == nullptr) return;
  for (CallInst* const call : calls_of(*query)) {
    call->replaceAllUsesWith(launch_info_in(*call->getFunction()));
    call->eraseFromParent();
  }
}

}  // namespace cohort::plugin::gpu
