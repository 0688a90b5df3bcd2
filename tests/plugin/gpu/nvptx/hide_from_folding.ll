; RUN: %nvptx -passes=cohort-nvptx-hide-from-folding %s | FileCheck %s

; CHECK-LABEL: @of_parameter(
; CHECK: [[ZERO:%.*]] = call i32 asm "{{.*}}dynamic_smem_size
; CHECK: [[BITS:%.*]] = bitcast float %real to i32
; CHECK-NEXT: [[SAME:%.*]] = xor i32 [[BITS]], [[ZERO]]
; CHECK-NEXT: [[HIDDEN:%.*]] = bitcast i32 [[SAME]] to float
; CHECK-NEXT: fdiv afn float %x, [[HIDDEN]]
; CHECK-NEXT: fdiv float %x, %real
; CHECK-NEXT: fdiv afn float %x, 3.0
; CHECK-NEXT: fmul
; CHECK-NEXT: @llvm.exp2.f32(float %scaled)
define ptx_kernel void @of_parameter(ptr byval(i32) %object, ptr %data) {
  %memory = load ptr, ptr @pointer
  %x = load float, ptr %memory
  %whole = load i32, ptr %object
  %real = sitofp i32 %whole to float
  %approximate = fdiv afn float %x, %real
  %exact = fdiv float %x, %real
  %by_literal = fdiv afn float %x, 3.0
  %scaled = fmul float %x, %real
  %power = call float @llvm.exp2.f32(float %scaled)
  ret void
}
@pointer = global ptr null

; CHECK-LABEL: @of_choice(
; CHECK: bitcast float %chosen to i32
define ptx_kernel void @of_choice(i1 %which) {
  %x = load float, ptr @pointer
  %chosen = select i1 %which, float %x, float 3.0
  call float @llvm.nvvm.rsqrt.approx.f(float %chosen)
  ret void
}

; CHECK-LABEL: @of_stored_value(
; CHECK: bitcast float %before to i32
; CHECK: @llvm.exp2.f32(float %after)
define ptx_kernel void @of_stored_value() {
  store float 3.0, ptr @pointer
  %before = load float, ptr @pointer
  call void asm sideeffect "bar.sync 0;", ""() "cohort-assembly"="group_barrier"
  %after = load float, ptr @pointer
  call float @llvm.exp2.f32(float %before)
  call float @llvm.exp2.f32(float %after)
  ret void
}
