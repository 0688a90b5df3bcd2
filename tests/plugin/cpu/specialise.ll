; RUN: %host -passes=cohort-cpu-specialise %s | FileCheck %s

@__cohort_worker = external thread_local global i32

declare i32 @lane_count() "cohort-marker"="lane_count"
declare i32 @lane() "cohort-marker"="lane"
declare i1 @is_regular() "cohort-marker"="is_regular"

; CHECK-LABEL: @answers(
; CHECK-NEXT: ret i32 16
define i32 @answers(ptr %entry) "cohort-lanes"="16" "cohort-regular" {
  %count = call i32 @lane_count()
  %lane = call i32 @lane()
  %is_regular = call i1 @is_regular()
  %is_inside = icmp ult i32 %lane, %count
  %both = and i1 %is_regular, %is_inside
  %result = select i1 %both, i32 %count, i32 0
  ret i32 %result
}

; Captures and the worker's state never change. What a capture points to may.
; CHECK-LABEL: @loads(
; CHECK: load ptr, ptr %entry, {{.*}}!invariant.load
; CHECK: load i32, ptr %data, align 4{{$}}
; CHECK: load i32, ptr %worker, {{.*}}!invariant.load
define i32 @loads(ptr %entry) "cohort-lanes"="16" {
  %data = load ptr, ptr %entry
  %value = load i32, ptr %data
  %worker = call ptr @llvm.threadlocal.address(ptr @__cohort_worker)
  %item = load i32, ptr %worker
  %sum = add i32 %value, %item
  ret i32 %sum
}

; Fibers would round twice, so the added AVX2 must not fuse, unless the program itself was built to.
; CHECK-LABEL: @unfused(
; CHECK-NEXT: fmul float
; CHECK-NEXT: fadd float
define float @unfused(float %x, float %y) "cohort-lanes"="16" {
  %result = call float @llvm.fmuladd.f32(float %x, float %x, float %y)
  ret float %result
}

; CHECK-LABEL: @fused(
; CHECK-NEXT: @llvm.fmuladd
define float @fused(float %x, float %y) "cohort-lanes"="16" "target-features"="+fma" {
  %result = call float @llvm.fmuladd.f32(float %x, float %x, float %y)
  ret float %result
}
