; RUN: %spirv -passes=cohort-spirv-map-library-calls,cohort-spirv-map-intrinsics,cohort-spirv-lower-printf %s | FileCheck %s

; CHECK: addrspace(2) constant [7 x i8] c"%ld %f\00"
@format = constant [8 x i8] c"%lld %f\00"

declare float @sinf(float)
declare i32 @printf(ptr, ...)

; A float is printed as it is, since the device may have no double.
; CHECK: [[SINE:%.*]] = call spir_func float @{{.*}}__spirv_ocl_sinf(float %x)
; CHECK: [[CUBE:%.*]] = call spir_func float @{{.*}}__spirv_ocl_pownfi(float [[SINE]], i32 3)
; CHECK: __spirv_ocl_printf{{.*}}, i64 %count, float [[CUBE]])
define spir_kernel void @kernel(float %x, i64 %count) {
  %sine = call float @sinf(float %x)
  %cube = call float @llvm.pow.f32(float %sine, float 3.0)
  %wide = fpext float %cube to double
  call i32 (ptr, ...) @printf(ptr @format, i64 %count, double %wide)
  ret void
}
