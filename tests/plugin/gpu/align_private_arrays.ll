; RUN: %nvptx -passes=cohort-align-private-arrays %s | FileCheck %s

; CHECK: %array = alloca [4 x float], align 16
; CHECK: %small = alloca [3 x float], align 4
; CHECK: %aligned = alloca [8 x float], align 32
define void @arrays() {
  %array = alloca [4 x float], align 4
  %small = alloca [3 x float], align 4
  %aligned = alloca [8 x float], align 32
  ret void
}
