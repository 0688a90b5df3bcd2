#include "gpu/nvptx/foreign_ptx.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "common/roles.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

bool mentions(const llvm::InlineAsm& assembly, llvm::ArrayRef<llvm::StringRef> words) {
  return llvm::any_of(words, [&](llvm::StringRef word) { return assembly.getAsmString().contains(word); });
}

/// A PTX statement ends in a semicolon, and all but a few have a dot, as in `add.s32`.
bool looks_like_ptx(const llvm::InlineAsm& assembly) {
  const llvm::StringRef code = assembly.getAsmString().trim();
  if (code.empty() || code.starts_with("//")) return true;
  return code.contains(';') && mentions(assembly, {".", "trap", "exit", "brkpt", "pmevent"});
}

}  // namespace

bool is_ptx(const llvm::InlineAsm& assembly) {
  // No PTX operand is a named register or memory.
  for (const llvm::InlineAsm::ConstraintInfo& constraint : assembly.ParseConstraints()) {
    for (const llvm::StringRef code : constraint.Codes) {
      // The CPU's pass adds the last three to any assembly.
      if (!llvm::is_contained({"{memory}", "{dirflag}", "{fpsr}", "{flags}"}, code) &&
          code.find_first_not_of("bchrlqfdnNi0123456789") != llvm::StringRef::npos)
        return false;
    }
  }
  return looks_like_ptx(assembly);
}

bool may_exit(const llvm::InlineAsm& assembly) { return mentions(assembly, {"exit", "ret"}); }

void prefix_assembly(llvm::CallInst& call, const std::string& comment) {
  const auto& old = *llvm::cast<llvm::InlineAsm>(call.getCalledOperand());
  call.setCalledOperand(llvm::InlineAsm::get(old.getFunctionType(), comment + old.getAsmString().str(),
                                             old.getConstraintString(), old.hasSideEffects(),
                                             old.isAlignStack(), old.getDialect(), old.canThrow()));
}

void mark_waiting_ptx(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr || !call->isInlineAsm() || assembly_role_of(*call) != assembly_role::none) continue;
      if (mentions(*llvm::cast<llvm::InlineAsm>(call->getCalledOperand()), {".sync", ".red.", "mbarrier"}))
        mark_as_waiting(*call);
    }
  }
}

}  // namespace cohort::plugin::gpu::nvptx
