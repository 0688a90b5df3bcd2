#include "front_end/source_identity.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace cohort::plugin {
namespace {

/// A pack expansion makes several closures at one place.
unsigned earlier_closures_at_its_place(const clang::CXXRecordDecl& closure) {
  unsigned count = 0;
  for (const clang::Decl* const sibling : closure.getLexicalDeclContext()->decls()) {
    if (sibling == &closure) break;
    const auto* const other = llvm::dyn_cast<clang::CXXRecordDecl>(sibling);
    if (other != nullptr && other->getLocation() == closure.getLocation() && other->isLambda() &&
        other->getLambdaContextDecl() == closure.getLambdaContextDecl())
      ++count;
  }
  return count;
}

}  // namespace

std::string digest_of(llvm::StringRef text) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
  return llvm::utohexstr(hash.high64, true, 16) + llvm::utohexstr(hash.low64, true, 16);
}

std::string source_identity::of(clang::QualType type) {
  type = type.getCanonicalType();
  const std::string qualifiers = clang::Qualifiers::fromCVRMask(type.getLocalCVRQualifiers()).getAsString();
  if (const clang::TagDecl* const tag = type->getAsTagDecl()) return qualifiers + ' ' + of(*tag);
  if (!type->getPointeeType().isNull()) {
    const auto* const member = type->getAs<clang::MemberPointerType>();
    const std::string owner = member != nullptr ? of(*member->getMostRecentCXXRecordDecl()) : "";
    return qualifiers + type->getTypeClassName() + owner + '(' + of(type->getPointeeType()) + ')';
  }
  if (const clang::ConstantArrayType* const array = context_.getAsConstantArrayType(type))
    return std::to_string(array->getZExtSize()) + '[' + of(array->getElementType()) + ']';
  if (const auto* const function = type->getAs<clang::FunctionProtoType>()) {
    std::string text = of(function->getReturnType()) + (function->isNothrow() ? " noexcept(" : "(");
    for (const clang::QualType parameter : function->param_types()) text += of(parameter) + ',';
    return text + ')';
  }
  return qualifiers + ' ' + type.getUnqualifiedType().getAsString();
}

std::string source_identity::of(const clang::Decl& declared) {
  if (const auto found = declarations_.find(&declared); found != declarations_.end()) return found->second;
  // Contexts with no name, such as the regions that only a pass with OpenMP has, do not count.
  const clang::DeclContext* outer = declared.getDeclContext();
  while (outer != nullptr && !llvm::isa<clang::NamedDecl>(outer)) outer = outer->getParent();
  std::string text = outer != nullptr ? of(*llvm::cast<clang::Decl>(outer)) : "";
  text += "::" + own_part_of(llvm::cast<clang::NamedDecl>(declared));
  return declarations_[&declared] = digest_of(text);
}

std::string source_identity::own_part_of(const clang::NamedDecl& declared) {
  using llvm::dyn_cast;
  if (const auto* const type = dyn_cast<clang::CXXRecordDecl>(&declared); type != nullptr && type->isLambda())
    return of_closure(*type);
  if (const auto* const object = dyn_cast<clang::TemplateParamObjectDecl>(&declared))
    return of(object->getType()) + object->getValue().getAsString(context_, object->getType());

  std::string text = declared.getNameAsString();
  if (const auto* const tag = dyn_cast<clang::TagDecl>(&declared)) {
    if (const clang::TypedefNameDecl* const alias = tag->getTypedefNameForAnonDecl()) text = alias->getName();
    // A function may have a class of one name in each of its blocks.
    const bool needs_place = precision_ == precision::exact && tag->getDeclContext()->isFunctionOrMethod();
    if (text.empty() || needs_place) text += of(tag->getCanonicalDecl()->getLocation());
  }
  if (const auto* const type = dyn_cast<clang::ClassTemplateSpecializationDecl>(&declared))
    text += of(type->getTemplateArgs().asArray());
  if (const auto* const variable = dyn_cast<clang::VarTemplateSpecializationDecl>(&declared))
    text += of(variable->getTemplateArgs().asArray());
  // Overloads need no telling apart: what is declared in them has its place.
  if (const auto* const function = dyn_cast<clang::FunctionDecl>(&declared)) {
    if (const auto* const arguments = function->getTemplateSpecializationArgs())
      text += of(arguments->asArray());
  }
  return text;
}

std::string source_identity::of_closure(const clang::CXXRecordDecl& closure) {
  const clang::SourceLocation end_of_body = closure.getLambdaCallOperator()->getEndLoc();
  std::string text =
      "lambda " + of(precision_ == precision::text ? context_.getSourceManager().getSpellingLoc(end_of_body)
                                                   : closure.getLocation());
  if (const auto* const holder =
          llvm::dyn_cast_or_null<clang::VarTemplateSpecializationDecl>(closure.getLambdaContextDecl()))
    text += of(holder->getTemplateArgs().asArray());
  return text + '#' + std::to_string(earlier_closures_at_its_place(closure));
}

std::string source_identity::of(llvm::ArrayRef<clang::TemplateArgument> arguments) {
  std::string text = "<";
  for (const clang::TemplateArgument& argument : arguments) text += of(argument) + ',';
  return text + '>';
}

std::string source_identity::of(const clang::TemplateArgument& argument) {
  switch (argument.getKind()) {
    case clang::TemplateArgument::Type: return of(argument.getAsType());
    case clang::TemplateArgument::Declaration: return of(*argument.getAsDecl());
    case clang::TemplateArgument::Pack: return of(argument.pack_elements());
    case clang::TemplateArgument::Integral:
      return of(argument.getIntegralType()) + '=' + llvm::toString(argument.getAsIntegral(), 10);
    default: break;
  }
  std::string text;
  llvm::raw_string_ostream out(text);
  argument.print(context_.getPrintingPolicy(), out, /*IncludeType=*/true);
  return text;
}

/// No directory is in it, so the same source gives the same GPU code wherever it is built.
std::string source_identity::of(clang::SourceLocation place) {
  const clang::SourceManager& sources = context_.getSourceManager();
  if (place.isInvalid()) return {};
  if (precision_ != precision::exact) place = sources.getFileLoc(place);
  if (const auto found = places_.find(place); found != places_.end()) return found->second;

  std::string text;
  if (place.isMacroID()) {
    text = of(sources.getImmediateSpellingLoc(place)) + " expanded at ";
    text += of(sources.getImmediateExpansionRange(place).getBegin());
  } else if (const auto file = sources.getFileEntryRefForID(sources.getFileID(place))) {
    text =
        llvm::sys::path::filename(file->getName()).str() + ':' + std::to_string(sources.getFileOffset(place));
    if (precision_ == precision::exact)
      text += " included at " + of(sources.getIncludeLoc(sources.getFileID(place)));
  } else {
    return {};  // So a header has one identity, whether it is precompiled or named by -include.
  }
  return places_[place] = digest_of(text);
}

}  // namespace cohort::plugin
