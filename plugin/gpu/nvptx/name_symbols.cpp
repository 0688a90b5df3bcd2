// PTX has only ASCII, and keeps some plain words for itself, such as WARP_SZ.
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {

std::string ptx_name(llvm::StringRef symbol) {
  const auto is_plain = [](char letter) { return llvm::isAlnum(letter) || letter == '_'; };
  // A program cannot pick a name that starts so, and the driver's own functions must keep theirs.
  const bool is_reserved = symbol.starts_with("_Z") || symbol.starts_with("__") || symbol == "vprintf";
  if (is_reserved && llvm::all_of(symbol, is_plain)) return symbol.str();
  std::string name = "$_";
  for (const char letter : symbol)
    name += is_plain(letter) ? std::string(1, letter) : '$' + llvm::toHex(llvm::StringRef(&letter, 1));
  return name;
}

void name_symbols(llvm::Module& module) {
  llvm::SmallVector<std::pair<llvm::GlobalObject*, std::string>> renamed;
  for (llvm::GlobalObject& object : module.global_objects()) {
    auto* const function = llvm::dyn_cast<llvm::Function>(&object);
    if (function != nullptr) {
      // The back end copies labels into comments, where ptxas wants ASCII too.
      for (llvm::BasicBlock& block : *function) block.setName("");
      if (function->hasKernelCallingConv()) continue;
    }
    if (!object.hasName() || object.getName().starts_with("llvm.")) continue;
    renamed.emplace_back(&object, ptx_name(object.getName()));
    object.setName("");
  }
  for (const auto& [object, name] : renamed) object->setName(name);
}

}  // namespace cohort::plugin::gpu::nvptx
