// Whose code something is. There is one rule, for functions and for source lines: the outermost name in the
// function's symbol. Paths play no part, since a program may well have a folder named include/sycl.
#pragma once

#include <string>

namespace llvm {
class DILocation;
class Function;
}  // namespace llvm

namespace cohort::plugin {

enum class origin {
  user,
  cohort,     ///< In namespace sycl or cohort, or the entry of a GPU's kernel.
  toolchain,  ///< In namespace std, or under a name that starts with two underscores.
};

origin origin_of(const llvm::Function& function);

/// The innermost of the inlined calls that is the user's, or null.
const llvm::DILocation* users_line(const llvm::DILocation* place);

std::string file_of(const llvm::DILocation& place);
std::string file_and_line(const llvm::DILocation& place);

}  // namespace cohort::plugin
