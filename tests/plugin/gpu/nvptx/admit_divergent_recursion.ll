; RUN: %nvptx -passes=cohort-nvptx-admit-divergent-recursion %s | FileCheck %s

; CHECK-LABEL: @even(
; CHECK-NEXT: alloca
; CHECK-NEXT: asm sideeffect {{.*}} @p nanosleep
define void @even() {
  %kept = alloca i32
  call void @odd()
  ret void
}

; CHECK-LABEL: @odd(
; CHECK-NEXT: asm sideeffect {{.*}} @p nanosleep
define void @odd() {
  call void @even()
  ret void
}

; CHECK-LABEL: @caller(
; CHECK-NEXT: call void @even()
define ptx_kernel void @caller() {
  call void @even()
  ret void
}
