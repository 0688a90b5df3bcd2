; opt would refuse this code before any pass saw it, but clang does not verify.
; RUN: split-file %s %t
; RUN: %nvptx -passes=cohort-check-intrinsics %t/fits.ll | FileCheck %s --check-prefix=FITS
; RUN: not %nvptx -disable-verify -passes=cohort-check-intrinsics %t/type.ll 2>&1 | FileCheck %s --check-prefix=TYPE
; RUN: not %nvptx -disable-verify -passes=cohort-check-intrinsics %t/unknown.ll 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; RUN: not %nvptx -disable-verify -passes=cohort-check-intrinsics %t/variable.ll 2>&1 | FileCheck %s --check-prefix=VARIABLE

;--- fits.ll
; FITS: call float @llvm.sqrt.f32
define ptx_kernel void @kernel(float %x) {
  call float @llvm.sqrt.f32(float %x)
  ret void
}

;--- type.ll
; TYPE: it uses 'llvm.trap', but LLVM's intrinsic of that name has another type
declare i32 @llvm.trap(i32)
define ptx_kernel void @kernel() {
  call i32 @llvm.trap(i32 1)
  ret void
}

;--- unknown.ll
; UNKNOWN: it uses 'llvm.mine', but such names are kept for LLVM's intrinsics
declare void @llvm.mine()
define ptx_kernel void @kernel() {
  call void @llvm.mine()
  ret void
}

;--- variable.ll
; VARIABLE: it passes a variable where 'llvm.ctlz.i32' needs a constant
define ptx_kernel void @kernel(i1 %flag) {
  call i32 @llvm.ctlz.i32(i32 1, i1 %flag)
  ret void
}
