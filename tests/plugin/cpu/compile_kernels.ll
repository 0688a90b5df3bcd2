; RUN: %host -passes=cohort-cpu-compile-kernels -pass-remarks=cohort -pass-remarks-missed=cohort %s 2> %t \
; RUN:   | FileCheck %s --implicit-check-not=cohort-marker
; RUN: FileCheck %s --check-prefix=REMARK < %t

%demands = type { i32, [3 x i64], i64, i8 }
%record = type { ptr, ptr, ptr, ptr, ptr, %demands, i64, i64, i8 }

; CHECK: @voting = global %record { ptr null, ptr @votes, ptr [[REGULAR:@cohort.compiled[.0-9]*]],
; REMARK: runs as vector code, with 8 lanes, if sub-groups have that size
@voting = global %record { ptr null, ptr @votes, ptr null, ptr null, ptr null,
                           %demands { i32 8, [3 x i64] zeroinitializer, i64 0, i8 0 }, i64 8, i64 0, i8 0 } #0

; CHECK: @odd = global %record { ptr null, ptr @votes, ptr null,
; REMARK: runs on fibers: it asks for a sub-group size of 3
@odd = global %record { ptr null, ptr @votes, ptr null, ptr null, ptr null,
                        %demands { i32 3, [3 x i64] zeroinitializer, i64 0, i8 0 }, i64 8, i64 0, i8 0 } #0

; CHECK: @plain = global %record { ptr null, ptr @stores, ptr null, {{.*}}, i8 1 }
; REMARK: runs as a plain loop
@plain = global %record { ptr null, ptr @stores, ptr null, ptr null, ptr null, %demands zeroinitializer, i64 8, i64 0, i8 0 } #0

; A kernel may have no code for the CPU.
; CHECK: @elsewhere = global %record zeroinitializer
; REMARK-NOT: runs
@elsewhere = global %record zeroinitializer #0

; The variant for regular work-groups comes first, and leads to the one for any.
; CHECK: [[ANY:@cohort.compiled[.0-9]*]] = {{.*}} { ptr null, ptr @{{.*}}, i32 0, i32 8, i8 1, i8 0, i8 0, i8 1,
; CHECK: [[REGULAR]] = {{.*}} { ptr [[ANY]], ptr @{{.*}}, i32 0, i32 8, i8 1, i8 1, i8 1, i8 1,

; What fibers run is left with no marker.
; CHECK-LABEL: define void @votes(
; CHECK-NOT: store
; CHECK: call void @meet_lanes()
define void @votes(ptr %out) {
  %is_vector = call i1 @is_vector_code()
  br i1 %is_vector, label %in_step, label %on_fiber
in_step:
  %lane = call i32 @lane()
  %is_odd = trunc i32 %lane to i1
  %votes = call i64 @ballot(i64 255, i1 %is_odd)
  store i64 %votes, ptr %out
  ret void
on_fiber:
  call void @meet_lanes()
  ret void
}

define void @stores(ptr %out) {
  store i64 0, ptr %out
  ret void
}

; CHECK: define internal {{.*}}i64 @{{.*}}.region({{.*}}) [[ASIDE:#[0-9]+]]
; CHECK: [[ASIDE]] = { {{.*}}optnone "cohort-vector-code"

declare i1 @is_vector_code() "cohort-marker"="is_vector_code"
declare i32 @lane() "cohort-marker"="lane"
declare i64 @ballot(i64, i1) "cohort-marker"="ballot"
declare void @meet_lanes() "cohort-role"="meeting"

attributes #0 = { "cohort-role"="kernel_record" }
