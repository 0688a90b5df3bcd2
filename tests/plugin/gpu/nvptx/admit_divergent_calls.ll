; RUN: %nvptx -passes=cohort-nvptx-admit-divergent-calls %s | FileCheck %s

; CHECK-LABEL: define {{.*}} @even(
; CHECK-NEXT: alloca
; CHECK-NEXT: asm sideeffect {{.*}} @p nanosleep
define void @even() norecurse nosync {
  %kept = alloca i32
  call void @odd()
  ret void
}

; CHECK-LABEL: define {{.*}} @odd(
; CHECK-NEXT: asm sideeffect {{.*}} @p nanosleep
define void @odd() {
  call void @even()
  ret void
}

; CHECK-LABEL: define {{.*}} @caller(
; CHECK-NEXT: call void @even()
define ptx_kernel void @caller() {
  call void @even()
  ret void
}

; CHECK-LABEL: define {{.*}} @meets(
; CHECK: call void @even()
; CHECK-NEXT: asm sideeffect {{.*}} @p nanosleep
; CHECK-NEXT: call void @arithmetic()
; CHECK-NEXT: bar.warp.sync
define ptx_kernel void @meets(i32 %lanes) {
  call void asm sideeffect "bar.warp.sync $0;", "r"(i32 %lanes)
  call void @even()
  call void @arithmetic()
  call void asm sideeffect "bar.warp.sync $0;", "r"(i32 %lanes)
  ret void
}

define void @arithmetic() nosync { ret void }
