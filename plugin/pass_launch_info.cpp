// PTX lets only a kernel read its own parameters, but any function may ask for the launch's offset or for the
// root barrier. So each function on a path to such a question gets one more parameter.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "passes.hpp"

namespace cohort::plugin {
namespace {

using llvm::CallInst;
using llvm::Function;

llvm::SmallVector<CallInst*> calls_of(Function& function) {
  llvm::SmallVector<CallInst*> calls;
  for (const llvm::Use& use : function.uses()) {
    auto* const call = llvm::dyn_cast<CallInst>(use.getUser());
    if (call != nullptr && call->isCallee(&use)) calls.push_back(call);
  }
  return calls;
}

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

}  // namespace

void pass_launch_info(llvm::Module& module) {
  Function* const query = module.getFunction(launch_info_query);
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
    if (!asker->hasAddressTaken() && !asker->isVarArg()) continue;
    module.getContext().diagnose(llvm::DiagnosticInfoUnsupported(
        *asker,
        "on a GPU, a function that is SYCL_EXTERNAL, or asks for its work-item or root group, can be neither "
        "variadic nor called through a pointer. Call it directly, or pass it the nd_item"));
    for (Function& function : module) function.deleteBody();
    return;
  }

  llvm::SmallVector<Function*> widened;
  for (Function* const asker : askers) widened.push_back(widen(*asker));
  for (auto [narrow, wide] : llvm::zip(askers, widened)) {
    for (CallInst* const call : calls_of(*narrow)) redirect(*call, *wide);
    narrow->eraseFromParent();
  }
  // The address of a grid constant needs no copy in each thread.
  if (llvm::any_of(widened, [](const Function* wide) { return wide->isDeclaration(); })) {
    for (Function& kernel : module) {
      if (kernel.hasKernelCallingConv())
        kernel.addParamAttr(0, llvm::Attribute::get(module.getContext(), "nvvm.grid_constant"));
    }
  }
  if (query == nullptr) return;
  for (CallInst* const call : calls_of(*query)) {
    call->replaceAllUsesWith(launch_info_in(*call->getFunction()));
    call->eraseFromParent();
  }
}

}  // namespace cohort::plugin
