#include "common/records.hpp"

#include <llvm/Analysis/ConstantFolding.h>

#include <cassert>

namespace cohort::plugin {
namespace {

using llvm::Constant;

llvm::IntegerType* integer_for(field at, llvm::LLVMContext& context) {
  return llvm::IntegerType::get(context, static_cast<unsigned>(at.bytes * 8));
}

Constant* read_field(const Constant& record, field at, llvm::Type* type, const llvm::Module& module) {
  Constant* const value = llvm::ConstantFoldLoadFromConst(const_cast<Constant*>(&record), type,
                                                          llvm::APInt(64, at.offset), module.getDataLayout());
  assert(value != nullptr && "the record has such a field");
  return value;
}

/// clang chooses the constant's type, which may have elements for padding, so this goes by offsets.
Constant* with_field(Constant* whole, std::uint64_t offset, Constant* value, const llvm::DataLayout& layout) {
  llvm::Type* type = whole->getType();
  if (!type->isAggregateType()) {
    assert(offset == 0 && type == value->getType() && "the record has such a field");
    return value;
  }
  llvm::APInt rest(64, offset);
  const std::optional<llvm::APInt> found = layout.getGEPIndexForOffset(type, rest);
  assert(found.has_value() && "the field lies within the record");
  const auto index = static_cast<unsigned>(found->getZExtValue());
  Constant* const element = with_field(whole->getAggregateElement(index), rest.getZExtValue(), value, layout);
  llvm::SmallVector<Constant*> elements;
  for (unsigned i = 0; Constant* const each = whole->getAggregateElement(i); ++i)
    elements.push_back(i == index ? element : each);
  if (auto* const array = llvm::dyn_cast<llvm::ArrayType>(whole->getType()))
    return llvm::ConstantArray::get(array, elements);
  return llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(whole->getType()), elements);
}

}  // namespace

std::uint64_t read_number(const Constant& record, field at, const llvm::Module& module) {
  return read_field(record, at, integer_for(at, module.getContext()), module)
      ->getUniqueInteger()
      .getZExtValue();
}

Constant* read_pointer(const Constant& record, field at, const llvm::Module& module) {
  Constant* const value = read_field(record, at, llvm::PointerType::get(module.getContext(), 0), module);
  return value->isNullValue() ? nullptr : value;
}

void write_number(llvm::GlobalVariable& record, field at, std::uint64_t value) {
  Constant* const number = llvm::ConstantInt::get(integer_for(at, record.getContext()), value);
  record.setInitializer(with_field(record.getInitializer(), at.offset, number, record.getDataLayout()));
}

void write_pointer(llvm::GlobalVariable& record, field at, Constant* value) {
  record.setInitializer(with_field(record.getInitializer(), at.offset, value, record.getDataLayout()));
}

record_builder& record_builder::number(field at, std::uint64_t value) {
  by_offset_[at.offset] = llvm::ConstantInt::get(integer_for(at, context_), value);
  return *this;
}

record_builder& record_builder::pointer(field at, Constant* value) {
  assert(at.bytes == sizeof(void*) && "the field is a pointer");
  by_offset_[at.offset] =
      value != nullptr ? value : Constant::getNullValue(llvm::PointerType::get(context_, 0));
  return *this;
}

Constant* record_builder::finish() const {
  llvm::SmallVector<Constant*> elements;
  std::uint64_t end = 0;
  const auto pad_to = [&](std::uint64_t offset) {
    assert(offset >= end && "fields do not overlap");
    if (offset == end) return;
    elements.push_back(
        Constant::getNullValue(llvm::ArrayType::get(llvm::Type::getInt8Ty(context_), offset - end)));
  };
  for (const auto& [offset, value] : by_offset_) {
    pad_to(offset);
    elements.push_back(value);
    end = offset +
          (value->getType()->isPointerTy() ? sizeof(void*) : value->getType()->getIntegerBitWidth() / 8);
  }
  pad_to(bytes_);
  return llvm::ConstantStruct::getAnon(context_, elements);
}

llvm::GlobalVariable* define_constant(llvm::Module& module, Constant* value, llvm::StringRef name,
                                      llvm::GlobalVariable* owner) {
  auto* const variable = new llvm::GlobalVariable(module, value->getType(), true,
                                                  llvm::GlobalValue::PrivateLinkage, value, name);
  variable->setAlignment(llvm::Align(alignof(void*)));
  if (owner != nullptr) variable->setComdat(owner->getComdat());
  return variable;
}

}  // namespace cohort::plugin
