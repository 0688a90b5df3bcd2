// The calls through a pointer that can never work on a GPU. These go by the shape of clang's own code.
#pragma once

namespace llvm {
class CallBase;
}

namespace cohort::plugin::gpu {

bool is_virtual(const llvm::CallBase& call);

/// The host filled in the kernel's captures, so the pointer is to a function of the host's.
bool calls_captured_pointer(const llvm::CallBase& call);

}  // namespace cohort::plugin::gpu
