// The annotations that clang lists in llvm.global.annotations.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace llvm {
class Constant;
class Module;
class Value;
}  // namespace llvm

namespace cohort::plugin {

/// What the front end makes of SYCL_EXTERNAL.
inline constexpr llvm::StringLiteral external_annotation = "cohort.external";

struct annotation {
  llvm::Value* subject;
  llvm::Constant* arguments;  ///< A structure, or null.
  llvm::StringRef rest;       ///< The words of its text after those that were asked for.
};

/// Takes those whose text starts with these words out of the list, where they would keep their subjects
/// alive.
std::vector<annotation> take_annotations(llvm::Module& module, llvm::StringRef wanted);

}  // namespace cohort::plugin
