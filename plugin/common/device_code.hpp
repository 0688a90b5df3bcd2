// How the front end hands the CPU's pass to the host's. Each text starts an annotation.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace cohort::plugin::device_code {

/// In the host's module, on a variable that has no other use. The CPU's module follows, as bitcode or text.
inline constexpr llvm::StringLiteral module_annotation = "cohort.module";
/// Stands for a triple in the paired_code of the host's records.
inline constexpr llvm::StringLiteral target = "cpu";
/// In the CPU's module, on each kernel's record. The symbol of its paired_code follows.
inline constexpr llvm::StringLiteral kernel_annotation = "cohort.kernel";

}  // namespace cohort::plugin::device_code
