// Adds code to a module, and takes out what is of no use.
#pragma once

#include <memory>

namespace llvm {
class Module;
}

namespace cohort::plugin::gpu {

/// Copies in, as internal functions, those of `library` that `module` declares.
void link_what_is_called(llvm::Module& module, std::unique_ptr<llvm::Module> library);

void drop_unreached(llvm::Module& module);

}  // namespace cohort::plugin::gpu
