// A call on a GPU puts its arguments, and the launch_info, in slow memory. LLVM's inliner judges a collective
// by its size, most of which is a rare path, so it is told to inline Cohort's own functions regardless.
#include <llvm/IR/Module.h>

#include "passes.hpp"

namespace cohort::plugin {

bool is_cohort_function(const llvm::Function& function) {
  llvm::StringRef name = function.getName();
  if (!name.consume_front("_Z")) return false;
  name = name.ltrim("ZNK");  // Local, nested and const names.
  return name.starts_with("4sycl") || name.starts_with("6cohort");
}

bool is_library_function(const llvm::Function& function) {
  return function.hasKernelCallingConv() || is_cohort_function(function) ||
         llvm::any_of(llvm::ArrayRef<llvm::StringRef>{"_ZSt", "_ZNSt", "_ZNKSt", "_ZN9__gnu_cxx"},
                      [&](llvm::StringRef prefix) { return function.getName().starts_with(prefix); });
}

void inline_library(llvm::Module& module) {
  for (llvm::Function& function : module) {
    // At -O0 every function is marked noinline.
    if (function.isDeclaration() || function.hasFnAttribute(llvm::Attribute::NoInline)) continue;
    if (is_cohort_function(function)) function.addFnAttr(llvm::Attribute::AlwaysInline);
  }
}

}  // namespace cohort::plugin
