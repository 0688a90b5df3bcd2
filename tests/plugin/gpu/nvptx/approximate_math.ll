; RUN: %nvptx -passes='cohort-nvptx-approximate-math,function(instcombine<no-verify-fixpoint>)' %s | FileCheck %s

declare float @sinf(float)
declare float @powf(float, float)

; CHECK-LABEL: @asked(
; CHECK-NEXT: sin.approx.f(
define float @asked(float %x) {
  %y = call afn float @sinf(float %x)
  ret float %y
}

; CHECK-LABEL: @flushing(
; CHECK-NEXT: lg2.approx.ftz.f(
define float @flushing(float %x) "denormal-fp-math-f32"="preserve-sign" {
  %y = call afn float @llvm.log.f32(float %x)
  ret float %y
}

; CHECK-LABEL: @not_asked(
; CHECK-NEXT: @sinf(
define float @not_asked(float %x) {
  %y = call float @sinf(float %x)
  ret float %y
}

; CHECK-LABEL: @of_double(
; CHECK-NEXT: @llvm.sin.f64(
define double @of_double(double %x) {
  %y = call afn double @llvm.sin.f64(double %x)
  ret double %y
}

; The product is rounded correctly, so it needs no permission.
; CHECK-LABEL: @square(
; CHECK: [[PRODUCT:%.*]] = fmul float %x, %x
; CHECK: ret float [[PRODUCT]]
define float @square(float %x) {
  %y = call float @powf(float %x, float 2.0) nobuiltin
  ret float %y
}
