; RUN: %nvptx -passes=cohort-apply-kernel-attributes %s | FileCheck %s
; RUN: sed 's/{ i32 0, \[3 x i64\] zeroinitializer, i64 4/{ i32 8, [3 x i64] zeroinitializer, i64 4/' %s \
; RUN:   | not %nvptx -passes=cohort-apply-kernel-attributes 2>&1 | FileCheck %s --check-prefix=CLASH
; CLASH: an attribute of 'users_operator' contradicts another attribute or a property of the kernel

%demands = type { i32, [3 x i64], i64, i8 }
%record = type { ptr, ptr, ptr, ptr, ptr, %demands, i64 }

; What a property has demanded is kept.
; CHECK: @record = {{.*}} %demands { i32 16, [3 x i64] [i64 8, i64 4, i64 1], i64 4, i8 0 }, i64 24 }
@record = global %record { ptr null, ptr @_ZN4sycl3runEv, ptr null, ptr null, ptr null,
                           %demands { i32 0, [3 x i64] zeroinitializer, i64 4, i8 0 }, i64 24 } #0

; An operator that a kernel calls for itself demands nothing of that kernel.
; CHECK: @unaffected = {{.*}} %demands zeroinitializer, i64 1 }
@unaffected = global %record { ptr null, ptr @_ZN4sycl9run_otherEv, ptr null, ptr null, ptr null,
                               %demands zeroinitializer, i64 1 } #0

; CHECK-NOT: llvm.global.annotations
@text = private constant [15 x i8] c"cohort.demands\00"
@arguments = private constant { %demands } { %demands { i32 16, [3 x i64] [i64 8, i64 4, i64 1], i64 0, i8 0 } }
@llvm.global.annotations = appending global [1 x { ptr, ptr, ptr, i32, ptr }] [
  { ptr, ptr, ptr, i32, ptr } { ptr @users_operator, ptr @text, ptr null, i32 0, ptr @arguments }]

define void @users_operator() { ret void }

define void @_ZN4sycl3runEv() {
  call void @users_operator()
  ret void
}

define void @other_operator() {
  call void @users_operator()
  ret void
}

define void @_ZN4sycl9run_otherEv() {
  call void @other_operator()
  ret void
}

; CHECK: define ptx_kernel void @kernel() [[SIZED:#[0-9]+]]
; CHECK: [[SIZED]] = { "cohort-sub-group-size"="16" "cohort-work-group-size"="32" }
define ptx_kernel void @kernel() {
  call void @_ZN4sycl3runEv()
  ret void
}

attributes #0 = { "cohort-role"="kernel_record" }
