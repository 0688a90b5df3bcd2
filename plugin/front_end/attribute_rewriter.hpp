// clang hands a plugin's attribute a lone identifier unresolved, refuses packs and types as its arguments,
// and calls no plugin for an attribute after a parameter list. So tokens are added as the parser asks for
// them:
//
//     [[sycl::name                                                             (arguments) ]]
//     [[sycl::name, cohort_demands("cohort.demands", ::sycl::detail::attributes::name(arguments))]]
//
// The first attribute is then ignored, and the second has the form of an annotation.
#pragma once

#include <clang/Lex/Preprocessor.h>

#include <cohort/abi.hpp>

namespace cohort::plugin {

inline constexpr llvm::StringLiteral kernel_attribute_scopes[] = {"sycl", "intel", "cl"};
inline constexpr llvm::StringLiteral kernel_attribute_names[] = {
    "reqd_sub_group_size", "reqd_work_group_size", "device_has", "work_group_size_hint", "vec_type_hint"};

/// The preprocessor's token watcher: it sees each token once, after macro expansion.
class attribute_rewriter {
 public:
  explicit attribute_rewriter(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void operator()(const clang::Token& token) {
    if (is_in_list_) {
      read_list(token);
    } else {
      is_in_list_ = token.is(clang::tok::l_square) && previous_.is(clang::tok::l_square);
    }
    previous_ = token;
  }

 private:
  void read_list(const clang::Token& token) {
    using namespace clang::tok;
    if (token.is(l_paren)) ++depth_;
    if (token.is(r_paren)) --depth_;
    if (depth_ > 0) return;
    if (token.is(r_paren) && !closing_.empty()) insert(std::exchange(closing_, {}), token.getLocation());
    if (token.isOneOf(coloncolon, colon)) is_our_scope_ = is_one_of(previous_, kernel_attribute_scopes);
    if (is_our_scope_ && is_one_of(token, kernel_attribute_names)) wrap_arguments(token);
    if (token.is(r_square)) {
      is_in_list_ = is_our_scope_ = false;
      depth_ = 0;
      closing_ = {};
    }
  }

  static bool is_one_of(const clang::Token& token, llvm::ArrayRef<llvm::StringLiteral> names) {
    return token.is(clang::tok::identifier) &&
           llvm::is_contained(names, token.getIdentifierInfo()->getName());
  }

  void wrap_arguments(const clang::Token& token) {
    const llvm::StringRef name = token.getIdentifierInfo()->getName();
    const bool takes_type = name == "vec_type_hint";
    insert((", cohort_demands ( \"" COHORT_DEMANDS_ANNOTATION "\" , :: sycl :: detail :: attributes :: " +
            name + (takes_type ? " ( sizeof" : ""))
               .str(),
           token.getLocation());
    closing_ = takes_type ? ") )" : ")";
  }

  /// Makes the space-separated `text` the next tokens.
  void insert(llvm::StringRef text, clang::SourceLocation place) {
    llvm::SmallVector<llvm::StringRef> words;
    text.split(words, ' ');
    auto tokens = std::make_unique<clang::Token[]>(words.size());
    for (std::size_t i = 0; i < words.size(); ++i) {
      clang::Token& token = tokens[i];
      token.startToken();
      token.setKind(kind_of(words[i]));
      preprocessor_.CreateString(words[i], token, place, place);
      if (token.is(clang::tok::raw_identifier)) preprocessor_.LookUpIdentifierInfo(token);
    }
    preprocessor_.EnterTokenStream(std::move(tokens), static_cast<unsigned>(words.size()),
                                   /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  }

  static clang::tok::TokenKind kind_of(llvm::StringRef word) {
    switch (word.front()) {
      case ',': return clang::tok::comma;
      case '(': return clang::tok::l_paren;
      case ')': return clang::tok::r_paren;
      case ':': return clang::tok::coloncolon;
      case '"': return clang::tok::string_literal;
      default: return clang::tok::raw_identifier;
    }
  }

  clang::Preprocessor& preprocessor_;
  clang::Token previous_{};
  bool is_in_list_ = false;
  bool is_our_scope_ = false;
  int depth_ = 0;
  llvm::StringRef closing_;
};

}  // namespace cohort::plugin
