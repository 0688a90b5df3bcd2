// The standard library's comparisons and string_view call these, and neither libdevice nor the back end has
// them.
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

#include <cassert>

#include "gpu/linking.hpp"
#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {
namespace {

constexpr llvm::StringLiteral definitions = R"(
define i32 @memcmp(ptr %left, ptr %right, i64 %size) {
entry:
  br label %test
test:
  %i = phi i64 [0, %entry], [%next, %compare]
  %is_done = icmp eq i64 %i, %size
  br i1 %is_done, label %equal, label %compare
compare:
  %left_at = getelementptr i8, ptr %left, i64 %i
  %right_at = getelementptr i8, ptr %right, i64 %i
  %a = load i8, ptr %left_at
  %b = load i8, ptr %right_at
  %next = add i64 %i, 1
  %is_same = icmp eq i8 %a, %b
  br i1 %is_same, label %test, label %different
different:
  %is_less = icmp ult i8 %a, %b
  %order = select i1 %is_less, i32 -1, i32 1
  ret i32 %order
equal:
  ret i32 0
}

define i64 @strlen(ptr %text) {
entry:
  br label %test
test:
  %i = phi i64 [0, %entry], [%next, %test]
  %at = getelementptr i8, ptr %text, i64 %i
  %letter = load i8, ptr %at
  %next = add i64 %i, 1
  %is_end = icmp eq i8 %letter, 0
  br i1 %is_end, label %end, label %test
end:
  ret i64 %i
}

define ptr @memchr(ptr %bytes, i32 %wanted, i64 %size) {
entry:
  %wanted_byte = trunc i32 %wanted to i8
  br label %test
test:
  %i = phi i64 [0, %entry], [%next, %compare]
  %is_done = icmp eq i64 %i, %size
  br i1 %is_done, label %absent, label %compare
compare:
  %at = getelementptr i8, ptr %bytes, i64 %i
  %byte = load i8, ptr %at
  %next = add i64 %i, 1
  %is_found = icmp eq i8 %byte, %wanted_byte
  br i1 %is_found, label %found, label %test
found:
  ret ptr %at
absent:
  ret ptr null
}

define i32 @strcmp(ptr %left, ptr %right) {
  %length = call i64 @strlen(ptr %left)
  %size = add i64 %length, 1
  %order = call i32 @memcmp(ptr %left, ptr %right, i64 %size)
  ret i32 %order
}
)";

}  // namespace

void define_string_functions(llvm::Module& module) {
  llvm::SMDiagnostic failure;
  llvm::LLVMContext& context = module.getContext();
  const bool discarded_names = context.shouldDiscardValueNames();
  context.setDiscardValueNames(false);  // The parser needs them.
  std::unique_ptr<llvm::Module> library = llvm::parseAssemblyString(definitions, failure, context);
  assert(library != nullptr && "this LLVM reads the text above");
  link_what_is_called(module, std::move(library));
  context.setDiscardValueNames(discarded_names);
}

}  // namespace cohort::plugin::gpu
