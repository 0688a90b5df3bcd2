; RUN: %host -passes=cohort-name-variable-keys %s > %t
; RUN: sed 's/"one.cpp"/"other.cpp"/' %s | %nvptx -passes=cohort-name-variable-keys >> %t
; RUN: FileCheck %s < %t

; A public variable has one key in every file and on every target. A private one has its file's own.
; CHECK: @use(i64 [[PUBLIC:-?[0-9]+]], i64 [[PRIVATE:-?[0-9]+]])
; CHECK: @use(i64 [[PUBLIC]],
; CHECK-NOT: i64 [[PRIVATE]])

source_filename = "one.cpp"

@public = linkonce_odr constant i32 1
@private = internal constant i32 1

declare i64 @key(ptr) "cohort-role"="variable_key"
declare void @use(i64, i64)

define void @kernel() {
  %a = call i64 @key(ptr @public)
  %b = call i64 @key(ptr @private)
  call void @use(i64 %a, i64 %b)
  ret void
}
