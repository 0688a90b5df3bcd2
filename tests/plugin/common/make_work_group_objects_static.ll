; RUN: %host -passes=cohort-make-work-group-objects-static %s | FileCheck %s
; RUN: sed 's/^;MEMBER//' %s | not %host -passes=cohort-make-work-group-objects-static 2>&1 | FileCheck %s --check-prefix=ERROR
; ERROR: in function misplaced {{.*}} a work_group_static is a member of a class. Make that member static

%"struct.cohort::target::work_group_object.1" = type { [4 x i32] }
%wrapper = type { %"struct.cohort::target::work_group_object.1" }
%other = type { [4 x i32] }

declare void @use(ptr)

; CHECK: @inline.local.0 = linkonce_odr global %wrapper zeroinitializer, comdat, align 16
; CHECK: @plain.local.0 = internal global [2 x %wrapper] zeroinitializer

; CHECK-LABEL: define linkonce_odr void @inline(
; CHECK-NEXT: %kept = alloca %other
; CHECK-NEXT: call void @use(ptr @inline.local.0)
define linkonce_odr void @inline() {
  %shared = alloca %wrapper, align 16
  %kept = alloca %other
  call void @llvm.lifetime.start(ptr %shared)
  call void @llvm.memset.p0.i64(ptr %shared, i8 0, i64 16, i1 false)
  call void @use(ptr %shared)
  ret void
}

define void @plain() {
  %several = alloca [2 x %wrapper]
  call void @use(ptr %several)
  ret void
}

;MEMBER define void @misplaced() {
;MEMBER   %whole = alloca { i32, %wrapper }
;MEMBER   ret void
;MEMBER }
