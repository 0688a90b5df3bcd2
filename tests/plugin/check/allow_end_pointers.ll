; RUN: %host -passes=cohort-check-allow-end-pointers %s | FileCheck %s

declare void @check_index(i64, i64) "cohort-role"="index_check"
declare void @by_pointer(ptr)
declare void @by_reference(ptr dereferenceable(4))

define dereferenceable(4) ptr @at(ptr %first, i64 %index, i64 %extent) "cohort-role"="subscript" {
  call void @check_index(i64 %index, i64 %extent)
  %element = getelementptr i32, ptr %first, i64 %index
  ret ptr %element
}

; CHECK-LABEL: @caller(
; CHECK: %passed = {{.*}} @[[LENIENT:at.[0-9]+]](
; CHECK: %kept = {{.*}} @[[LENIENT]](
; CHECK: %read = {{.*}} @at(
; CHECK: %bound = {{.*}} @at(
; CHECK: %named = {{.*}} @at(
define void @caller(ptr %first, i64 %n) {
  %pointer = alloca ptr
  %reference = alloca ptr
  %passed = call dereferenceable(4) ptr @at(ptr %first, i64 %n, i64 %n)
  call void @by_pointer(ptr %passed)
  %kept = call dereferenceable(4) ptr @at(ptr %first, i64 %n, i64 %n)
  store ptr %kept, ptr %pointer
  %read = call dereferenceable(4) ptr @at(ptr %first, i64 %n, i64 %n)
  load i32, ptr %read
  %bound = call dereferenceable(4) ptr @at(ptr %first, i64 %n, i64 %n)
  call void @by_reference(ptr %bound)
  %named = call dereferenceable(4) ptr @at(ptr %first, i64 %n, i64 %n)
  store ptr %named, ptr %reference
  load ptr, ptr %reference, !nonnull !{}
  ret void
}

; CHECK: define internal {{.*}} @[[LENIENT]](
; CHECK-NEXT: [[BOUND:%.*]] = add i64 %extent, 1
; CHECK-NEXT: call void @check_index(i64 %index, i64 [[BOUND]])
