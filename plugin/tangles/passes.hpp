#pragma once

namespace llvm {
class Module;
}

namespace cohort::plugin::tangles {

/// On clang's own code, for every target: has each work-item that can reach a tangle carry its mask.
void track_tangles(llvm::Module& module);

/// The first step of that alone, in every function.
void thread_all_cleanups(llvm::Module& module);

}  // namespace cohort::plugin::tangles
