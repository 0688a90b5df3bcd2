; RUN: %nvptx -passes=cohort-define-string-functions %s | FileCheck %s --implicit-check-not=memchr

; What is called gets a body, with what that calls. A program's own definition stays.
; CHECK-DAG: define internal i32 @strcmp(
; CHECK-DAG: define internal i32 @memcmp(
; CHECK-DAG: ret i64 42
declare i32 @strcmp(ptr, ptr)

define i64 @strlen(ptr %text) { ret i64 42 }

define ptx_kernel void @kernel(ptr %a, ptr %b) {
  call i32 @strcmp(ptr %a, ptr %b)
  ret void
}
