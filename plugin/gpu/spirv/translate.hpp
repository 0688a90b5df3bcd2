#pragma once

#include <llvm/Support/Error.h>

#include <string>

namespace llvm {
class Function;
}

namespace cohort::plugin::gpu::spirv {

/// A SPIR-V module that has the unit, as `symbol`, and what it refers to. It fails with whatever LLVM's back
/// end said, even if that crashed.
llvm::Expected<std::string> translate(llvm::Function& unit, llvm::StringRef symbol);

}  // namespace cohort::plugin::gpu::spirv
