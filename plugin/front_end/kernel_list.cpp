#include "front_end/kernel_list.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/TargetInfo.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

#include "front_end/ast_roles.hpp"

namespace cohort::plugin {
namespace {

namespace json = llvm::json;

/// What the alias with that role in `entry` stands for, or else `entry`.
clang::QualType member_type(clang::QualType entry, target::role wanted) {
  for (const clang::Decl* const member : entry->getAsCXXRecordDecl()->decls()) {
    const auto* const alias = llvm::dyn_cast<clang::TypedefNameDecl>(member);
    if (alias != nullptr && has_role(*alias, wanted)) return alias->getUnderlyingType().getCanonicalType();
  }
  return entry;
}

/// What a profiler shows: the kernel's name, or for a lambda its function and line. PTX allows few
/// characters.
std::string readable_part_of_symbol(clang::QualType name, const clang::ASTContext& context) {
  constexpr std::size_t longest = 200;
  clang::PrintingPolicy policy = context.getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  policy.SuppressUnwrittenScope = true;
  std::string text = name.getAsString(policy);
  if (const clang::CXXRecordDecl* const type = name->getAsCXXRecordDecl();
      type != nullptr && type->isLambda()) {
    const clang::DeclContext* outer = type->getDeclContext();
    text = "lambda";
    for (; outer != nullptr; outer = outer->getParent()) {
      const auto* const named = llvm::dyn_cast<clang::NamedDecl>(outer);
      if (named != nullptr && named->getIdentifier() != nullptr) text.insert(0, named->getName().str() + ' ');
    }
    text += ' ' + std::to_string(context.getSourceManager().getExpansionLineNumber(type->getLocation()));
  }
  std::string symbol = "sycl_";
  for (const char letter : llvm::StringRef(text).take_front(longest)) {
    if (llvm::isAlnum(letter) || symbol.back() != '_') symbol += llvm::isAlnum(letter) ? letter : '_';
  }
  return symbol.back() == '_' ? symbol : symbol + '_';
}

}  // namespace

void report_error(const clang::ASTContext& context, clang::SourceLocation place, llvm::StringRef message) {
  clang::DiagnosticsEngine& diagnostics = context.getDiagnostics();
  diagnostics.Report(place, diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0")) << message;
}

void report_kernel(clang::QualType entry, llvm::StringRef message) {
  const clang::CXXRecordDecl& kernel = *users_kernel_in(entry->getAsCXXRecordDecl());
  report_error(kernel.getASTContext(), kernel.getLocation(), message);
}

listed_kernel kernel_describer::describe(clang::QualType entry) {
  const std::string identity = exact_.of(entry);
  if (!described_.insert(identity).second)
    report_kernel(entry,
                  "two kernels here cannot be told apart. Give each a name, as in parallel_for<class Name>");
  return {context_.getTargetInfo().getTriple().str(),
          readable_part_of_symbol(member_type(entry, target::role::kernel_name), context_) +
              digest_of(identity).substr(0, 16),
          exact_.of(member_type(entry, target::role::entry_without_name)),
          loose_.of(member_type(entry, target::role::entry_without_code)),
          by_text_.of(member_type(entry, target::role::entry_without_code)),
          context_.getTypeSize(entry) / 8,
          values_in(entry, context_, loose_)};
}

// llvm::json finds these four by their names.
// NOLINTBEGIN(misc-use-internal-linkage, readability-identifier-naming)

json::Value toJSON(const captured_value& value) {
  return json::Object{{"path", value.path},
                      {"type", json::isUTF8(value.type) ? value.type : json::fixUTF8(value.type)},
                      {"form", value.form},
                      {"offset", value.offset},
                      {"bytes", value.bytes}};
}

json::Value toJSON(const listed_kernel& kernel) {
  return json::Object{{"triple", kernel.triple}, {"symbol", kernel.symbol}, {"code", kernel.code},
                      {"name", kernel.name},     {"text", kernel.text},     {"bytes", kernel.bytes},
                      {"values", kernel.values}};
}

bool fromJSON(const json::Value& saved, captured_value& value, json::Path path) {
  json::ObjectMapper fields(saved, path);
  return fields && fields.map("path", value.path) && fields.map("type", value.type) &&
         fields.map("form", value.form) && fields.map("offset", value.offset) &&
         fields.map("bytes", value.bytes);
}

bool fromJSON(const json::Value& saved, listed_kernel& kernel, json::Path path) {
  json::ObjectMapper fields(saved, path);
  return fields && fields.map("triple", kernel.triple) && fields.map("symbol", kernel.symbol) &&
         fields.map("code", kernel.code) && fields.map("name", kernel.name) &&
         fields.map("text", kernel.text) && fields.map("bytes", kernel.bytes) &&
         fields.map("values", kernel.values);
}

// NOLINTEND(misc-use-internal-linkage, readability-identifier-naming)

llvm::Error save(const kernel_list& kernels, llvm::StringRef path) {
  return llvm::writeToOutput(path, [&](llvm::raw_ostream& out) {
    out << json::Value(kernels);
    return llvm::Error::success();
  });
}

llvm::Expected<kernel_list> load_kernel_list(llvm::StringRef path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) return llvm::createFileError(path, file.getError());
  return json::parse<kernel_list>((*file)->getBuffer());
}

}  // namespace cohort::plugin
