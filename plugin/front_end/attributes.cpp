// Makes SYCL's kernel attributes into annotations of the call operator, which clang instantiates with its
// template and emits for apply_kernel_attributes. The front end is one translation unit, and stays clear of
// Sema.h, because clang's headers are slow to compile.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/ParsedAttr.h>

#include "common/annotations.hpp"
#include "front_end/attribute_rewriter.hpp"

namespace cohort::plugin {
namespace {

void annotate(clang::Decl& function, clang::Expr* demands, clang::SourceRange place) {
  function.addAttr(
      clang::AnnotateAttr::Create(function.getASTContext(), COHORT_DEMANDS_ANNOTATION, &demands, 1, place));
}

/// The attribute as the user wrote it, which the rewriter leaves without arguments.
class written_attribute : public clang::ParsedAttrInfo {
 public:
  written_attribute() : ParsedAttrInfo(clang::ParsedAttr::IgnoredAttribute) {
    for (const llvm::StringRef scope : kernel_attribute_scopes) {
      for (const llvm::StringRef name : kernel_attribute_names) names_.push_back((scope + "::" + name).str());
    }
    for (const std::string& name : names_) spellings_.push_back({clang::ParsedAttr::AS_CXX11, name.c_str()});
    Spellings = spellings_;
  }

 private:
  std::vector<std::string> names_;
  std::vector<Spelling> spellings_;
};

/// The attribute that the rewriter adds. After a parameter list, clang takes it for annotate_type.
class demands_attribute : public clang::ParsedAttrInfo {
 public:
  demands_attribute() : ParsedAttrInfo(clang::ParsedAttr::AT_AnnotateType) {
    // A list that starts with `using sycl:` puts it in that scope.
    static constexpr Spelling names[] = {{clang::ParsedAttr::AS_CXX11, "cohort_demands"},
                                         {clang::ParsedAttr::AS_CXX11, "sycl::cohort_demands"},
                                         {clang::ParsedAttr::AS_CXX11, "intel::cohort_demands"},
                                         {clang::ParsedAttr::AS_CXX11, "cl::cohort_demands"}};
    Spellings = names;
    NumArgs = 2;
  }

  AttrHandling handleDeclAttribute(clang::Sema&, clang::Decl* declared,
                                   const clang::ParsedAttr& attribute) const override {
    clang::ASTContext& context = declared->getASTContext();
    clang::DiagnosticsEngine& diagnostics = context.getDiagnostics();
    if (declared->getAsFunction() == nullptr) {
      diagnostics.Report(attribute.getLoc(), diagnostics.getCustomDiagID(
                                                 clang::DiagnosticsEngine::Error,
                                                 "a kernel attribute belongs on a lambda or an operator()"));
      return AttributeNotApplied;
    }
    clang::Expr* demands = attribute.getArgAsExpr(1);
    if (!demands->isValueDependent()) {
      llvm::SmallVector<clang::PartialDiagnosticAt> notes;
      clang::Expr::EvalResult result;
      result.Diag = &notes;
      if (!demands->EvaluateAsConstantExpr(result, context) || !notes.empty()) {
        diagnostics.Report(attribute.getLoc(),
                           diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                                       "a kernel attribute needs valid constant arguments"));
        for (const auto& [place, note] : notes) note.Emit(diagnostics.Report(place, note.getDiagID()));
        return AttributeNotApplied;
      }
      demands = clang::ConstantExpr::Create(context, demands, result.Val);
    }
    annotate(*declared, demands, attribute.getRange());
    return AttributeApplied;
  }
};

/// What SYCL_EXTERNAL stands for. Unlike clang's own attribute, it may come anywhere among the specifiers,
/// and on a device_global, which needs nothing.
class external_attribute : public clang::ParsedAttrInfo {
 public:
  external_attribute() {
    static constexpr Spelling names[] = {{clang::ParsedAttr::AS_GNU, "cohort_external"}};
    Spellings = names;
  }

  AttrHandling handleDeclAttribute(clang::Sema&, clang::Decl* declared,
                                   const clang::ParsedAttr& attribute) const override {
    clang::ASTContext& context = declared->getASTContext();
    if (llvm::isa<clang::FunctionDecl>(declared)) {
      if (context.getLangOpts().SYCLIsDevice)
        declared->addAttr(clang::SYCLExternalAttr::Create(context, attribute.getRange()));
      declared->addAttr(
          clang::AnnotateAttr::Create(context, external_annotation, nullptr, 0, attribute.getRange()));
    }
    return AttributeApplied;
  }
};

/// clang neither instantiates nor emits an annotation of a type, so it is copied to the function.
void copy_from_type(clang::Decl& declared) {
  clang::FunctionDecl* const function = declared.getAsFunction();
  if (function == nullptr || function->getOverloadedOperator() != clang::OO_Call) return;
  if (function->getTypeSourceInfo() == nullptr) return;
  clang::TypeLoc type = function->getTypeSourceInfo()->getTypeLoc();
  for (; !type.isNull() && !type.getAs<clang::FunctionTypeLoc>(); type = type.getNextTypeLoc()) {
    auto attributed = type.getAs<clang::AttributedTypeLoc>();
    const auto* const found = attributed ? attributed.getAttrAs<clang::AnnotateTypeAttr>() : nullptr;
    if (found == nullptr || found->getAnnotation() != COHORT_DEMANDS_ANNOTATION) continue;
    // An instantiation has its template's copy already.
    const bool is_copied =
        llvm::any_of(function->specific_attrs<clang::AnnotateAttr>(),
                     [&](const auto* copy) { return copy->getLocation() == found->getLocation(); });
    if (!is_copied) annotate(*function, *found->args_begin(), found->getRange());
  }
}

/// Sees each call operator before anything can instantiate it.
class call_operator_finder : public clang::ASTConsumer, public clang::ASTMutationListener {
 public:
  clang::ASTMutationListener* GetASTMutationListener() override { return this; }

  void CompletedTagDefinition(const clang::TagDecl* type) override {
    for (clang::Decl* const member : type->decls()) copy_from_type(*member);
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* const declared : group) find_out_of_line(*declared);
    return true;
  }

 private:
  static void find_out_of_line(clang::Decl& declared) {
    if (!llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declared)) return copy_from_type(declared);
    for (clang::Decl* const inner : llvm::cast<clang::DeclContext>(declared).decls())
      find_out_of_line(*inner);
  }
};

class front_end : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef) override {
    compiler.getPreprocessor().setTokenWatcher(attribute_rewriter(compiler.getPreprocessor()));
    // Only a GPU's pass has this built-in, so a library that tests for it would name its kernels in two ways.
    clang::IdentifierInfo& stable_name =
        compiler.getPreprocessor().getIdentifierTable().get("__builtin_sycl_unique_stable_name");
    if (stable_name.getTokenID() != clang::tok::identifier) {
      stable_name.revertTokenIDToIdentifier();
      stable_name.revertIdentifierToTokenID(clang::tok::identifier);  // Forgets that it was a keyword.
    }
    return std::make_unique<call_operator_finder>();
  }
  bool ParseArgs(const clang::CompilerInstance&, const std::vector<std::string>&) override { return true; }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::ParsedAttrInfoRegistry::Add<written_attribute> written("cohort-written", "SYCL's attributes");
const clang::ParsedAttrInfoRegistry::Add<demands_attribute> added("cohort-demands", "Their meaning");
const clang::ParsedAttrInfoRegistry::Add<external_attribute> external("cohort-external", "SYCL_EXTERNAL");
const clang::FrontendPluginRegistry::Add<front_end> action("cohort", "SYCL's kernel attributes");

}  // namespace
}  // namespace cohort::plugin
