// The roles of cohort/abi.hpp, as the front end sees them.
#pragma once

#include <clang/AST/Attr.h>
#include <clang/AST/TypeLoc.h>

#include <cohort/abi.hpp>

namespace cohort::plugin {

/// `annotation` is an AnnotateAttr or an AnnotateTypeAttr, or null.
template <class Annotation>
bool gives_role(const Annotation* annotation, target::role wanted) {
  if (annotation == nullptr || annotation->getAnnotation() != COHORT_ROLE_ANNOTATION) return false;
  return llvm::cast<clang::ConstantExpr>(*annotation->args_begin())->getResultAsAPSInt() ==
         static_cast<int>(wanted);
}

inline bool has_role(const clang::TypedefNameDecl& alias, target::role wanted) {
  return gives_role(alias.getAttr<clang::AnnotateAttr>(), wanted);
}

inline bool has_role(const clang::FieldDecl& member, target::role wanted) {
  const clang::TypeSourceInfo* const written = member.getTypeSourceInfo();
  auto attributed = written != nullptr ? written->getTypeLoc().getAs<clang::AttributedTypeLoc>()
                                       : clang::AttributedTypeLoc();
  return attributed && gives_role(attributed.getAttrAs<clang::AnnotateTypeAttr>(), wanted);
}

}  // namespace cohort::plugin
