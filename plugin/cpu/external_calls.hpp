// Calls of a SYCL_EXTERNAL function from the vector code of another file. The function's file defines up to
// two symbols beside it, to which callers refer weakly, so the linker decides how it is called.
#pragma once

#include "cpu/lane_builder.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {

/// Defines the *voucher*, which says that each lane can call the function in turn, if that is so. If it also
/// pays, defines a *vector form*, which runs the function for many lanes at once.
void export_to_vector_code(llvm::Function& function, flattener& inliner, optimiser& passes);

llvm::Constant* voucher_for(const llvm::Function& function, llvm::Module& module);

/// Whether it is a call of another file's function that may have a vector form.
bool may_have_vector_form(const llvm::Instruction& instruction);

/// Calls that if it is there, and otherwise the function for each lane.
llvm::Value* widen_external_call(lane_builder& builder, llvm::CallInst& call);

}  // namespace cohort::plugin::cpu
