// Constants that are laid out as the structures of cohort/abi.hpp. Fields go by their C++ names, so one that
// is renamed fails to compile, and one that moves is followed.
#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include <cohort/abi.hpp>
#include <map>

/// Such as COHORT_FIELD(kernel_record, demands.sub_group_size).
#define COHORT_FIELD(record, name)                                                        \
  (::cohort::plugin::field_at<decltype(::std::declval<::cohort::target::record>().name)>( \
      offsetof(::cohort::target::record, name)))

namespace cohort::plugin {

struct field {
  std::uint64_t offset;
  std::uint64_t bytes;
};

template <class Type>
constexpr field field_at(std::uint64_t offset) {
  return {offset, sizeof(Type)};  // NOLINT(bugprone-sizeof-expression): many fields are pointers.
}

std::uint64_t read_number(const llvm::Constant& record, field at, const llvm::Module& module);
/// Null for a null pointer.
llvm::Constant* read_pointer(const llvm::Constant& record, field at, const llvm::Module& module);

/// These two change what the variable starts as.
void write_number(llvm::GlobalVariable& record, field at, std::uint64_t value);
void write_pointer(llvm::GlobalVariable& record, field at, llvm::Constant* value);

/// Makes a constant in which the fields that are not set are zeros.
class record_builder {
 public:
  record_builder(llvm::LLVMContext& context, std::uint64_t bytes) : context_(context), bytes_(bytes) {}

  record_builder& number(field at, std::uint64_t value);
  /// Null stands for a null pointer.
  record_builder& pointer(field at, llvm::Constant* value);
  llvm::Constant* finish() const;

 private:
  llvm::LLVMContext& context_;
  std::uint64_t bytes_;
  std::map<std::uint64_t, llvm::Constant*> by_offset_;
};

/// A private variable that is aligned for any record. The linker drops it with `owner`, if there is one.
llvm::GlobalVariable* define_constant(llvm::Module& module, llvm::Constant* value, llvm::StringRef name,
                                      llvm::GlobalVariable* owner = nullptr);

}  // namespace cohort::plugin
