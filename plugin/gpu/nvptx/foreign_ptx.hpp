// Assembly with no role, such as a program's own, comes with nothing but its text. Only here is that read.
#pragma once

#include <string>

namespace llvm {
class CallInst;
class InlineAsm;
}  // namespace llvm

namespace cohort::plugin::gpu::nvptx {

bool is_ptx(const llvm::InlineAsm& assembly);
bool may_exit(const llvm::InlineAsm& assembly);

/// Puts a comment before the text of any assembly.
void prefix_assembly(llvm::CallInst& call, const std::string& comment);

}  // namespace cohort::plugin::gpu::nvptx
