// Where a mask cannot be carried. Tangles from there on are the lanes that happen to be together.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Function;
}  // namespace llvm

namespace cohort::plugin::tangles {

/// What keeps a mask from being carried through the function, and the remedy; or nothing.
llvm::StringRef why_not_tracked_in(llvm::Function& function);

/// The same for callers that pass no mask. Those that call it directly are not affected.
llvm::StringRef why_not_tracked_into(const llvm::Function& function);

void warn_of(const llvm::Function& function, llvm::StringRef reason);

}  // namespace cohort::plugin::tangles
