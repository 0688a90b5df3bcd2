// Hands values down from a kernel to the queries for them, through copies of the functions between. The
// originals stay as they are for any other caller.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class CallBase;
class Function;
class Type;
class Value;
}  // namespace llvm

namespace cohort::plugin {

/// The copy is internal, and has `added` after its named parameters.
llvm::Function& copy_with_parameters(llvm::Function& original, llvm::ArrayRef<llvm::Type*> added,
                                     llvm::StringRef suffix);

/// Replaces the call by one of such a copy.
void redirect(llvm::CallBase& call, llvm::Function& copy, llvm::ArrayRef<llvm::Value*> added);

void replace_call(llvm::CallBase& query, llvm::Value& answer);

/// For the originals, which at -O0 nothing else would erase. It is quickest with callees first.
void erase_if_unused(llvm::ArrayRef<llvm::Function*> functions);

}  // namespace cohort::plugin
