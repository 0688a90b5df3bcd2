// What cohort/abi.hpp declares, as one compiler pass has parsed it.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

#include <cohort/abi.hpp>

#include "common/shared_name.hpp"

namespace cohort::plugin {

/// What namespace cohort::target has of that name. Null if the file does not have it.
template <class Declaration>
Declaration* find_shared(clang::ASTContext& context, llvm::StringRef name) {
  const clang::DeclContext* scope = context.getTranslationUnitDecl();
  for (const llvm::StringRef space : {"cohort", "target"}) {
    scope = scope->lookup(&context.Idents.get(space)).find_first<clang::NamespaceDecl>();
    if (scope == nullptr) return nullptr;
  }
  return scope->lookup(&context.Idents.get(name)).template find_first<Declaration>();
}

inline std::vector<clang::VarTemplateSpecializationDecl*> kernel_records(clang::ASTContext& context) {
  std::vector<clang::VarTemplateSpecializationDecl*> records;
  if (auto* const record_of = find_shared<clang::VarTemplateDecl>(context, COHORT_SHARED_NAME(record_of))) {
    llvm::copy_if(record_of->specializations(), std::back_inserter(records),
                  [](const auto* each) { return each->hasInit(); });
  }
  return records;
}

inline clang::QualType entry_of(const clang::VarTemplateSpecializationDecl& record) {
  return record.getTemplateArgs()[0].getAsType();
}

inline void add_annotation(clang::Decl& subject, llvm::StringRef text) {
  subject.addAttr(clang::AnnotateAttr::CreateImplicit(subject.getASTContext(), text, nullptr, 0));
}

}  // namespace cohort::plugin
