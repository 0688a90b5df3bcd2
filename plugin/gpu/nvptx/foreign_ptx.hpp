// Assembly with no role, such as a program's own, comes with nothing but its text. Only here is that read.
#pragma once

namespace llvm {
class InlineAsm;
}

namespace cohort::plugin::gpu::nvptx {

bool is_ptx(const llvm::InlineAsm& assembly);
bool may_exit(const llvm::InlineAsm& assembly);

}  // namespace cohort::plugin::gpu::nvptx
