#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "common/origin.hpp"
#include "common/source_note.hpp"
#include "gpu/nvptx/foreign_ptx.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {

void note_source_lines(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      const llvm::DILocation* const place = instruction.getDebugLoc().get();
      // Only clang's own statements have a srcloc.
      if (call == nullptr || !call->isInlineAsm() || !call->hasMetadata("srcloc")) continue;
      if (place == nullptr || users_line(place) != place) continue;
      std::string note(source_note);
      // ptxas wants ASCII even in comments, and LLVM reads a dollar sign as an operand.
      for (const char letter : place->getFilename())
        note += llvm::isPrint(letter) && letter != '$' ? letter : '?';
      prefix_assembly(*call, note + ':' + std::to_string(place->getLine()) + "\n\t");
    }
  }
}

}  // namespace cohort::plugin::gpu::nvptx
