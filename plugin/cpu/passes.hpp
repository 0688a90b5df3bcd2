// The passes over the host's code, which the CPU runs.
#pragma once

#include "common/named_pass.hpp"

namespace llvm {
class CallBase;
}

namespace cohort::plugin::cpu {

/// Before any optimisation: tells the runtime how much local memory each kernel declares, and the optimiser
/// that it stays in one place.
void describe_local_memory(llvm::Module& module);

/// Before any optimisation: lets fibers tell which of two shuffles is the earlier.
void number_stages(llvm::Module& module);

/// Whether it calls a GPU's assembly or library.
using gpu_code_test = bool (*)(const llvm::CallBase& call);

/// Gives kernels and SYCL_EXTERNAL functions the code of the CPU's pass, if the file has had one.
void take_device_code(llvm::Module& host, gpu_code_test is_for_gpu);

/// Before any optimisation: gives kernels their vector code.
nesting_pass compile_kernels;

/// After inlining: takes the accessors' bounds checks out of an unchecked run.
nesting_pass split_index_checks;

/// After optimisation, which passes over vector code: lets the back end optimise it.
void release_vector_code(llvm::Module& module);

/// One pass for each step of compile_kernels.
llvm::ArrayRef<named_pass> single_steps();

}  // namespace cohort::plugin::cpu
