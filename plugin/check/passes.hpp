// The passes that serve the checker, over the host's code. All but the first act only under -cohort-check.
#pragma once

#include "common/named_pass.hpp"

namespace cohort::plugin::check {

/// On clang's own code: lets a subscript of which only the address is taken name the end, as `&tile[n]` does.
void allow_end_pointers(llvm::Module& module);

/// On clang's own code: marks each operand in a kernel that is computed with, and not just copied.
void mark_uses(llvm::Module& module);

/// After inlining: drops the marks of values that cannot have come from device or local memory.
void drop_needless_uses(llvm::Module& module);

/// After optimisation: gives kernels ThreadSanitizer's and MemorySanitizer's instrumentation, with a check at
/// each mark.
nesting_pass follow_values;

}  // namespace cohort::plugin::check
