#include "common/origin.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include <filesystem>

#include "common/passes.hpp"

namespace cohort::plugin {
namespace {

/// Stands for the symbol of a GPU's kernel, which is made for a profiler to show.
constexpr llvm::StringRef any_kernel = "__cohort_kernel";

/// Reads no more of the Itanium mangling than it must: this is asked of every function in a file.
origin origin_of_symbol(llvm::StringRef symbol) {
  if (symbol == any_kernel) return origin::cohort;
  if (!symbol.consume_front("_Z")) return symbol.starts_with("__") ? origin::toolchain : origin::user;
  symbol = symbol.ltrim('Z');  // What is local to a function goes by that function.
  const bool is_nested = symbol.consume_front("N");
  symbol = symbol.ltrim("VKROL");                         // Qualifiers, and internal linkage.
  if (symbol.starts_with("S")) return origin::toolchain;  // The abbreviations of std and its classes.
  std::size_t length = 0;
  if (symbol.consumeInteger(10, length)) return origin::user;
  const llvm::StringRef outermost = symbol.take_front(length);
  if (is_nested && (outermost == "sycl" || outermost == "cohort")) return origin::cohort;
  return outermost.starts_with("__") ? origin::toolchain : origin::user;
}

llvm::StringRef symbol_of(const llvm::Function& function) {
  return function.hasKernelCallingConv() ? any_kernel : function.getName();
}

llvm::StringRef symbol_of(const llvm::DISubprogram& scope) {
  return scope.getLinkageName().empty() ? scope.getName() : scope.getLinkageName();
}

}  // namespace

origin origin_of(const llvm::Function& function) { return origin_of_symbol(symbol_of(function)); }

// Short of full debug information, clang gives a scope only its unqualified name. The back end then writes no
// more than that either, so the symbol that is added here gets into no output.
void keep_origins(llvm::Module& module) {
  for (const llvm::Function& function : module) {
    llvm::DISubprogram* const scope = function.getSubprogram();
    if (scope != nullptr && scope->isDistinct() && origin_of_symbol(symbol_of(*scope)) != origin_of(function))
      scope->replaceLinkageName(llvm::MDString::get(module.getContext(), symbol_of(function)));
  }
}

const llvm::DILocation* users_line(const llvm::DILocation* place) {
  const auto is_users = [](const llvm::DILocation& each) {
    return each.getLine() != 0 &&
           origin_of_symbol(symbol_of(*each.getScope()->getSubprogram())) == origin::user;
  };
  while (place != nullptr && !is_users(*place)) place = place->getInlinedAt();
  return place;
}

// clang moves whatever the path shares with the working directory out of the file's name.
std::string file_of(const llvm::DILocation& place) {
  return std::filesystem::path(place.getDirectory().str()) / place.getFilename().str();
}

std::string file_and_line(const llvm::DILocation& place) {
  return file_of(place) + ":" + std::to_string(place.getLine());
}

}  // namespace cohort::plugin
