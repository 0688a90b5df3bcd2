; RUN: split-file %s %t
; RUN: %nvptx -passes=cohort-nvptx-map-library-calls -cohort-libdevice=%t/libdevice.ll %t/kernel.ll \
; RUN:   | FileCheck %s --implicit-check-not=__nv_rsqrt
; RUN: not %nvptx -passes=cohort-nvptx-map-library-calls -cohort-libdevice=%t/absent %t/kernel.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ABSENT
; ABSENT: cannot read {{.*}}absent{{.*}}Set CUDA_HOME

;--- libdevice.ll
define float @__nv_sinf(float %x) { ret float %x }
define double @__nv_fmod(double %x, double %y) { ret double %x }
define double @__nv_rsqrt(double %x) { ret double %x }

;--- kernel.ll
declare float @sinf(float)
declare double @sqrt(double)
declare double @rsqrt(double)
declare void @__assert_fail(ptr, ptr, i32, ptr)
declare void @abort()

define ptx_kernel void @kernel(float %f, double %d, <2 x half> %pair) {
; CHECK: call float @__nv_sinf(float %f)
  call float @sinf(float %f)
; CHECK-COUNT-2: fptrunc float %{{.*}} to half
  call <2 x half> @llvm.sin.v2f16(<2 x half> %pair)
; CHECK: call double @__nv_fmod(double %d, double 3.0
  frem double %d, 3.0
; CHECK: call double @llvm.sqrt.f64(double %d)
  call double @sqrt(double %d)
; This is no C function, so the name is the program's.
; CHECK: call double @rsqrt(double %d)
  call double @rsqrt(double %d)
; CHECK: call void @__assertfail(ptr null, ptr null, i32 7, ptr null, i64 1)
  call void @__assert_fail(ptr null, ptr null, i32 7, ptr null)
; CHECK: call void @llvm.trap()
  call void @abort()
  ret void
}
; CHECK: define internal float @__nv_sinf(
