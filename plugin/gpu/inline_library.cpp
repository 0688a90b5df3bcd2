// A call on a GPU puts its arguments, and the launch_info, in slow memory. LLVM's inliner judges a collective
// by its size, most of which is a rare path, so it is told to inline Cohort's own functions regardless.
#include <llvm/IR/Module.h>

#include "common/origin.hpp"
#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {

void inline_library(llvm::Module& module) {
  for (llvm::Function& function : module) {
    // At -O0 every function is marked noinline.
    if (function.isDeclaration() || function.hasFnAttribute(llvm::Attribute::NoInline)) continue;
    if (origin_of(function) == origin::cohort && !function.hasKernelCallingConv())
      function.addFnAttr(llvm::Attribute::AlwaysInline);
  }
}

}  // namespace cohort::plugin::gpu
