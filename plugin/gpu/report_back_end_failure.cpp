// For whatever the checks have missed. clang would print a stack dump, and ask for a report to LLVM.
#include <llvm/IR/Module.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>

#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {

void report_back_end_failure(llvm::Module& module) {
  static std::string source;
  source = module.getSourceFileName();
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
    llvm::errs() << source << ": error: a kernel has something that LLVM cannot compile for a GPU: " << reason
                 << "\nKeep it under #ifndef __SYCL_DEVICE_ONLY__, or build with --gpu=none\n";
    llvm::sys::RunInterruptHandlers();  // Removes the unfinished output.
    std::_Exit(1);
  });
}

}  // namespace cohort::plugin::gpu
