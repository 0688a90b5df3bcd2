; RUN: %spirv -passes='cohort-spirv-split-aggregates,function(instsimplify),cohort-spirv-legalise-integers,cohort-spirv-simplify-for-back-end' %s \
; RUN:   | FileCheck %s --implicit-check-not=i128 --implicit-check-not=undef

; CHECK-LABEL: @pair(
; CHECK-NOT: phi {
; CHECK: phi i32 [ 0, %entry ], [ %x, %arm ]
define spir_kernel void @pair(i1 %which, i32 %x, ptr %out) {
entry:
  br i1 %which, label %arm, label %join
arm:
  %made = insertvalue { i32, i1 } poison, i32 %x, 0
  br label %join
join:
  %either = phi { i32, i1 } [ zeroinitializer, %entry ], [ %made, %arm ]
  %first = extractvalue { i32, i1 } %either, 0
  store i32 %first, ptr %out
  ret void
}

; CHECK-LABEL: @wide_product(
; CHECK: __spirv_ocl_u_mul_hi
define spir_kernel void @wide_product(ptr %at) {
  %x = load i128, ptr %at
  %square = mul i128 %x, %x
  store i128 %square, ptr %at
  ret void
}

; A variable is whole words, a copy stays one, and no value is left open.
; CHECK-LABEL: @small_variable(
; CHECK: alloca [4 x i8], align 4
; CHECK: llvm.memcpy
; CHECK: store i32 0, ptr %out
define spir_kernel void @small_variable(ptr %out) {
  %flags = alloca [3 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %flags, ptr %out, i64 3, i1 false)
  store i32 undef, ptr %out
  ret void
}

; CHECK-LABEL: @copy_from_less_aligned(
; CHECK: @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %from
define spir_kernel void @copy_from_less_aligned(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 32 %to, ptr align 4 %from, i64 32, i1 false)
  ret void
}
