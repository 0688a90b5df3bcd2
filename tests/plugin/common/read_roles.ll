; RUN: %host -passes=cohort-read-roles %s | FileCheck %s

@role = private constant [12 x i8] c"cohort.role\00", section "llvm.metadata"
@marker = private constant [14 x i8] c"cohort.marker\00", section "llvm.metadata"
@assembly = private constant [16 x i8] c"cohort.assembly\00", section "llvm.metadata"
@other = private constant [13 x i8] c"cohort.roles\00", section "llvm.metadata"
@first = private constant { i32 } { i32 1 }, section "llvm.metadata"

; CHECK: @record = global i64 0 [[RECORD:#[0-9]+]]
@record = global i64 0

; A program's own annotation stays, and it alone.
; CHECK: @llvm.global.annotations = appending global [1 x {{.*}} { ptr @own, ptr @other,
@llvm.global.annotations = appending global [4 x { ptr, ptr, ptr, i32, ptr }] [
  { ptr, ptr, ptr, i32, ptr } { ptr @record, ptr @role, ptr null, i32 0, ptr @first },
  { ptr, ptr, ptr, i32, ptr } { ptr @any_name, ptr @marker, ptr null, i32 0, ptr @first },
  { ptr, ptr, ptr, i32, ptr } { ptr @lane_id, ptr @assembly, ptr null, i32 0, ptr @first },
  { ptr, ptr, ptr, i32, ptr } { ptr @own, ptr @other, ptr null, i32 0, ptr @first }], section "llvm.metadata"

; CHECK: declare i1 @any_name() [[MARKER:#[0-9]+]]
declare i1 @any_name()

; The role goes to the function's own assembly, and not to what it calls.
; CHECK-LABEL: define void @lane_id() {
; CHECK-NEXT: call void asm "nop", ""() [[PLAIN:#[0-9]+]]
; CHECK-NEXT: call void @own(){{$}}
define void @lane_id() {
  call void asm "nop", ""()
  call void @own()
  ret void
}

; CHECK-LABEL: define void @own() {
; CHECK-NEXT: call void asm "nop", ""(){{$}}
define void @own() {
  call void asm "nop", ""()
  ret void
}

; CHECK-DAG: [[RECORD]] = { "cohort-role"="kernel_record" }
; CHECK-DAG: [[MARKER]] = { "cohort-marker"="is_vector_code" }
; CHECK-DAG: [[PLAIN]] = { "cohort-assembly"="plain" }
