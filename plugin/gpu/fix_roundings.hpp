#pragma once

namespace llvm {
class Function;
}

namespace cohort::plugin::gpu {

/// Fuses what may be fused, and leaves later passes no choice that could change a real's bits. So copies of
/// the function that are optimised apart give the same results.
void fix_roundings(llvm::Function& function);

}  // namespace cohort::plugin::gpu
