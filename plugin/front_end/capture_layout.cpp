#include "front_end/capture_layout.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/ADT/StringMap.h>

#include "front_end/ast_roles.hpp"

namespace cohort::plugin {
namespace {

bool holds_users_kernel(const clang::FieldDecl& field) { return has_role(field, target::role::users_kernel); }

/// The members of a closure have no names, so they take those of what they capture.
std::string name_of_member(const clang::FieldDecl& field) {
  const auto& owner = *llvm::cast<clang::CXXRecordDecl>(field.getParent());
  if (holds_users_kernel(field)) return {};
  if (!owner.isLambda()) return field.getName().str();
  const clang::LambdaCapture& capture = *owner.getCapture(field.getFieldIndex());
  return capture.capturesVariable() ? capture.getCapturedVar()->getName().str() : "this";
}

bool can_take_apart(const clang::CXXRecordDecl& type) {
  return !type.isUnion() && !type.isDynamicClass() &&
         llvm::none_of(type.fields(), [](const clang::FieldDecl* field) { return field->isBitField(); });
}

class layout_reader {
 public:
  layout_reader(const clang::ASTContext& context, source_identity& names)
      : context_(context), names_(names) {}

  std::vector<captured_value> read(clang::QualType object) {
    add(object, "", 0);
    return std::move(values_);
  }

 private:
  /// Calls `visit(type, name, offset in bits, width of a bit-field or 0)` for each base and member.
  template <class Visit>
  void for_each_part(const clang::CXXRecordDecl& type, const Visit& visit) const {
    const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(&type);
    for (const clang::CXXBaseSpecifier& base : type.bases()) {
      const clang::CXXRecordDecl* const part = base.getType()->getAsCXXRecordDecl();
      const auto offset =
          base.isVirtual() ? layout.getVBaseClassOffset(part) : layout.getBaseClassOffset(part);
      visit(base.getType(), std::string(), static_cast<std::uint64_t>(context_.toBits(offset)), 0U);
    }
    for (const clang::FieldDecl* const field : type.fields()) {
      visit(field->getType(), name_of_member(*field), layout.getFieldOffset(field->getFieldIndex()),
            field->isBitField() ? field->getBitWidthValue() : 0U);
    }
  }

  void add(clang::QualType type, const std::string& path, std::uint64_t offset) {
    const clang::CXXRecordDecl* const record = type->getAsCXXRecordDecl();
    if (record != nullptr && can_take_apart(*record)) {
      return for_each_part(
          *record, [&](clang::QualType part, const std::string& name, std::uint64_t bit, unsigned) {
            add(part, path.empty() || name.empty() ? path + name : path + '.' + name, offset + bit / 8);
          });
    }
    // The elements of a captured pack share a name, and so may the members of two bases.
    const unsigned namesakes = uses_of_path_[path]++;
    values_.push_back({namesakes == 0 ? path : path + '#' + std::to_string(namesakes),
                       type.getCanonicalType().getUnqualifiedType().getAsString(context_.getPrintingPolicy()),
                       form_of(type), offset, bytes_of(type)});
  }

  std::uint64_t bytes_of(clang::QualType type) const {
    // What follows may lie in a class's padding.
    if (type->isRecordType())
      return static_cast<std::uint64_t>(context_.getTypeInfoDataSizeInChars(type).Width.getQuantity());
    return context_.getTypeSize(type) / 8;
  }

  std::string form_of(clang::QualType type) const {
    std::string text = std::to_string(context_.getTypeSize(type)) + ' ';
    if (const clang::ArrayType* const array = context_.getAsArrayType(type)) {
      text += form_of(array->getElementType());
    } else if (const clang::CXXRecordDecl* const record = type->getAsCXXRecordDecl()) {
      for_each_part(
          *record, [&](clang::QualType part, const std::string& name, std::uint64_t bit, unsigned width) {
            text += name + '@' + std::to_string(bit) + ':' + std::to_string(width) + ' ' + form_of(part);
          });
    } else if (type->isPointerOrReferenceType()) {
      text += '*' + names_.of(type->getPointeeType().getCanonicalType().getUnqualifiedType());
    } else {
      text += names_.of(type.getCanonicalType().getUnqualifiedType());
    }
    return digest_of(text);
  }

  const clang::ASTContext& context_;
  source_identity& names_;
  std::vector<captured_value> values_;
  llvm::StringMap<unsigned> uses_of_path_;
};

}  // namespace

std::vector<captured_value> values_in(clang::QualType object, const clang::ASTContext& context,
                                      source_identity& names) {
  return layout_reader(context, names).read(object);
}

const clang::CXXRecordDecl* users_kernel_in(const clang::CXXRecordDecl* object) {
  for (const clang::FieldDecl* const field : object->fields()) {
    const clang::CXXRecordDecl* const inner = field->getType()->getAsCXXRecordDecl();
    if (inner != nullptr && holds_users_kernel(*field)) return users_kernel_in(inner);
  }
  return object;
}

}  // namespace cohort::plugin
