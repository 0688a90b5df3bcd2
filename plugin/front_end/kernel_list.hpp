// The kernels that one compiler pass sees in a file. The GPU's pass saves its list for the host's.
#pragma once

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Error.h>

#include "front_end/capture_layout.hpp"

namespace cohort::plugin {

struct listed_kernel {
  std::string triple;  ///< Of the compiler pass.
  std::string symbol;  ///< In the GPU's code.
  std::string code;    ///< The exact identity of all that decides what it does. Its name decides nothing.
  std::string name;    ///< The loose identity of its name, or else its type, and of the kind of launch.
  std::string text;    ///< The same, but equal for all the lambdas that one macro writes in a function.
  std::uint64_t bytes = 0;
  std::vector<captured_value> values;
};

using kernel_list = std::vector<listed_kernel>;

class kernel_describer {
 public:
  explicit kernel_describer(const clang::ASTContext& context) : context_(context) {}

  /// `entry` is a sycl::detail::kernel_entry.
  listed_kernel describe(clang::QualType entry);

 private:
  const clang::ASTContext& context_;
  source_identity exact_{context_, source_identity::precision::exact};
  source_identity loose_{context_, source_identity::precision::loose};
  source_identity by_text_{context_, source_identity::precision::text};
  llvm::StringSet<> described_;
};

void report_error(const clang::ASTContext& context, clang::SourceLocation place, llvm::StringRef message);
/// At the user's lambda or class.
void report_kernel(clang::QualType entry, llvm::StringRef message);

llvm::Error save(const kernel_list& kernels, llvm::StringRef path);
llvm::Expected<kernel_list> load_kernel_list(llvm::StringRef path);

}  // namespace cohort::plugin
