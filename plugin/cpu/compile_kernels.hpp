#pragma once

#include <llvm/IR/PassManager.h>

namespace llvm {
class PassBuilder;
}

namespace cohort::plugin::cpu {

/// The CPU's compiler pass, before any optimisation: gives each kernel with collectives its vector code.
void compile_kernels(llvm::Module& module, llvm::PassBuilder& builder,
                     llvm::FunctionAnalysisManager& analyses);

/// After optimisation, which passes over vector code: lets the back end optimise it.
void release_vector_code(llvm::Module& module);

}  // namespace cohort::plugin::cpu
