// Identifies a type in a way that the host's pass and the GPU's arrive at independently.
//
// A mangled name will not do: it numbers lambdas and local classes in the order that a pass meets them, so
// one under an #ifdef renames all that follow. Here they go by their place in the source.
#pragma once

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/DenseMap.h>

#include <string>

namespace cohort::plugin {

/// Short text that is equal just for equal texts.
std::string digest_of(llvm::StringRef text);

class source_identity {
 public:
  enum class precision {
    exact,  ///< Tells apart all the types of a file.
    loose,  ///< Leaves out the macros and includes that led to a lambda, and where a named class is declared.
    text,   ///< Loose, but a lambda goes by where its body is written, even if that is in a macro.
  };

  source_identity(const clang::ASTContext& context, precision wanted)
      : context_(context), precision_(wanted) {}

  std::string of(clang::QualType type);

 private:
  std::string of(const clang::Decl& declared);
  std::string of(llvm::ArrayRef<clang::TemplateArgument> arguments);
  std::string of(const clang::TemplateArgument& argument);
  std::string of(clang::SourceLocation place);
  std::string own_part_of(const clang::NamedDecl& declared);
  std::string of_closure(const clang::CXXRecordDecl& closure);

  const clang::ASTContext& context_;
  precision precision_;
  llvm::DenseMap<const clang::Decl*, std::string> declarations_;
  llvm::DenseMap<clang::SourceLocation, std::string> places_;
};

}  // namespace cohort::plugin
