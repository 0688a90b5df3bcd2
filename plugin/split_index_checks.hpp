#pragma once

#include <vector>

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace cohort::plugin {

/// The CPU's compiler pass, after inlining: takes the accessors' bounds checks out of an unchecked run.
/// Returns the functions that it took them from.
std::vector<llvm::Function*> split_index_checks(llvm::Module& module);

}  // namespace cohort::plugin
