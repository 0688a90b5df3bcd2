// The CPU's pass: the file once more, for the host's processor but with __SYCL_DEVICE_ONLY__. It runs within
// the host's compiler, and only for a file that mentions that macro, so others pay nothing.
#pragma once

#include "front_end/kernel_list.hpp"

namespace clang {
class CompilerInstance;
}

namespace cohort::plugin {

/// The rest are for a host's pass that has read all of its file.

/// Saves in a precompiled header what the files that use it need for the other two.
void note_in_precompiled_header(clang::CompilerInstance& host);

bool needs_cpu_pass(clang::CompilerInstance& host, bool has_kernels);

/// Leaves the code in the host's module. `macros` are options -D and -U. The error is the pass's first.
llvm::Expected<kernel_list> run_cpu_pass(clang::CompilerInstance& host, llvm::ArrayRef<std::string> macros);

}  // namespace cohort::plugin
